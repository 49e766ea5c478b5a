import { expect, it } from '@jest/globals';
import { placeOf, plainly } from './plain-words.ts';

it.each([
  [['scenario', 'criteria', 1, 'neverCalled'], 'criterion 2, never calls'],
  [['agent', 'maxToolRounds'], 'max tool rounds'],
  [['scenario', 'facts', 'url'], 'what they know, url'],
  [['scenario', 'toolResponses', 'order', 0, 'returns', 'max'], 'tool responses, order 1, response, max'],
])('names the place %j as the forms do, and leaves the keys of users alone', (path, place) =>
  expect(placeOf(path)).toBe(place),
);

it.each([
  ['Add what they want (`objective`) or a script.', [], 'Add what they want or a script.'],
  ['Give it a default (`MODEL`, with `KEY`).', [], 'Give it a default.'],
  ['It needs `baseUrl`.', ['agent', 'baseUrl'], 'It needs “API address”.'],
  ['The agent has no tool `order`.', ['criteria', 0, 'called'], 'The agent has no tool “order”.'],
])('puts "%s" plainly', (message, path, plain) => expect(plainly(message, path)).toBe(plain));
