import { expect, it } from '@jest/globals';
import type { SharedCriterion } from '@greenroom/definitions';
import { addScenario, archiveScenario } from '../scenario/edit-scenario.ts';
import { Given, refusalOf, validator, scenario } from '../suite/given.fixture.ts';
import { addCriterion, editCriterion, removeCriterion } from './edit-criterion.ts';
import { library } from './library.ts';

const given = () =>
  new Given({
    criteria: [
      { id: 'everyone', text: 'Verifies' },
      { id: 'chosen', text: 'Refunds', called: 'refund', appliesTo: ['a', 'b'] },
    ],
    scenarios: [
      scenario('a', { criteria: ['kind', 'quick'] }),
      scenario('b', { criteria: ['kind'], toolResponses: { refund: [{ error: 'Down' }] } }),
    ],
  });
const edit = ({ state, revision }: Given, id: string, criterion: SharedCriterion, rest: object = {}) =>
  editCriterion(state, id, { revision, criterion, ...rest }, validator);

it('gives a later scenario the criteria for all, and counts active assignees', () => {
  const suite = given();
  suite
    .after(addScenario(suite.state, { scenario: scenario('c') }, validator))
    .after(archiveScenario(suite.state, 'b', suite.revision));
  expect(suite.criteria.c).toEqual(['everyone']);
  expect(library(suite.state, {}).items.map(({ id, assigned, scenarioId }) => [id, assigned, scenarioId])).toEqual([
    ['everyone', 2, undefined],
    ['chosen', 1, undefined],
    ['kind', 1, 'a'],
    ['quick', 1, 'a'],
  ]);
});

it("pages in the middle of a scenario's criteria", () => {
  const { state } = given();
  expect(library(state, { cursor: library(state, { limit: 3 }).next }).items).toMatchObject([
    { id: 'quick' },
    { scenarioId: 'b' },
  ]);
});

it('does not spread a criterion when an edit is silent on where it applies', () => {
  const suite = given();
  suite.after(addScenario(suite.state, { scenario: scenario('c') }, validator));
  suite
    .after(edit(suite, 'chosen', { text: 'Pays' }))
    .after(edit(suite, 'kind', { text: 'Is very kind' }, { scenarioId: 'a' }));
  expect(suite.criteria).toEqual({ ...given().criteria, c: ['everyone'] });
  expect(library(suite.state, { search: 'kind' }).items).toMatchObject([{ label: 'Is very kind' }, { label: 'kind' }]);
});

it("shares a scenario's own criterion on purpose, under an id that no other has", () => {
  const suite = given();
  suite.after(edit(suite, 'quick', { text: 'quick', appliesTo: 'all' }, { scenarioId: 'a' }));
  suite.after(edit(suite, 'kind', { text: 'kind', appliesTo: ['a'] }, { scenarioId: 'a' }));
  expect(suite.criteria).toEqual({
    a: ['everyone', 'quick', 'chosen', 'kind-2'],
    b: ['everyone', 'quick', 'chosen', 'kind'],
  });
});

it('removes a shared or an own criterion', () => {
  const suite = given();
  suite.after(removeCriterion(suite.state, 'everyone', { revision: suite.revision }));
  suite.after(removeCriterion(suite.state, 'kind', { revision: suite.revision, scenarioId: 'a' }));
  expect(suite.criteria).toEqual({ a: ['chosen', 'quick'], b: ['chosen', 'kind'] });
});

it.each<[string, (suite: Given) => unknown, RegExp]>([
  ['a taken id', ({ state }) => addCriterion(state, { id: 'kind', text: 'x' }, validator), /^conflict/],
  [
    'an unknown assignee',
    ({ state }) => addCriterion(state, { text: 'x', appliesTo: ['z'] }, validator),
    /^invalid.*no scenario `z`/,
  ],
  ['a stale revision', (suite) => edit(suite, 'chosen', { text: 'x' }, { revision: 1 }), /^conflict.*was changed/],
  ['unconfirmed checks', (suite) => edit(suite, 'chosen', { text: 'x', called: 'refund' }), /^conflict.*confirmChecks/],
  [
    'values that a saved response contradicts',
    (suite) => edit(suite, 'chosen', { text: 'Refunds', called: 'refund', returns: { paid: true } }),
    /^invalid.*In `b`/,
  ],
])('refuses %s', (_, decide, refusal) => expect(refusalOf(() => decide(given()))).toMatch(refusal));
