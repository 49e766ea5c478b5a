import { expect, it } from '@jest/globals';
import type { Problem } from '@greenroom/sdk';
import { placeOf, problemText } from './problem-text.ts';

it.each([
  [['scenario', 'criteria', 1, 'neverCalled'], 'criterion 2, never calls'],
  [['agent', 'maxToolRounds'], 'max tool rounds'],
  [['scenario', 'facts', 'url'], 'what they know, url'],
  [['scenario', 'toolResponses', 'order', 0, 'returns', 'max'], 'tool responses, order 1, response, max'],
])('names the place %j as the forms do, and leaves the keys of users alone', (path, place) =>
  expect(placeOf(path)).toBe(place),
);

it.each<[Problem, string]>([
  [{ code: 'required', path: ['agent', 'baseUrl'], message: 'Any wording.' }, '“API address” is required.'],
  [{ code: 'model_missing', path: ['models', 'judge'], message: 'Any wording.' }, 'This needs a judge model. Name'],
  [{ code: 'incomplete', path: [], message: 'Add a goal (`objective`).', formMessage: 'Add a goal.' }, 'Add a goal.'],
  // The user's own words stay, even where they look like a field's key or a hint.
  [{ code: 'unknown_name', path: ['order'], message: 'It has no tool `order` (`v2`).' }, 'no tool “order” (“v2”).'],
])('words %j for a form', (problem, text) => expect(problemText(problem)).toContain(text));
