import { describe, expect, it } from '@jest/globals';
import { addCriterion } from '../criterion/edit-criterion.ts';
import { Given, refusalOf, validator, scenario } from '../suite/given.fixture.ts';
import {
  addScenario,
  archiveScenario,
  duplicateScenario,
  editResponse,
  editScenario,
  restoreScenario,
} from './edit-scenario.ts';
import { assignGroup, groupsIn, renameGroup } from './groups.ts';
import { scenarioPage, scenarioView } from './scenario-views.ts';

const [a, b] = [scenario('a'), scenario('b')];
const edit = ({ state, revision }: Given, fields: object, rest: object = {}) =>
  editScenario(state, 'a', { revision, scenario: { ...a, ...fields }, ...rest }, validator);

describe('scenarios', () => {
  it("saves the suite's first criteria with their scenario, in one event, and gives them to no other", () => {
    const suite = new Given({ scenarios: [a] });
    const events = addScenario(
      suite.state,
      { scenario: { name: 'B', script: ['Hi'], criteria: [{ text: 'Is kind' }] } },
      validator,
    );
    expect(events).toHaveLength(1);
    suite.after(events).after(addScenario(suite.state, { scenario: { name: 'B', script: ['Hi'] } }, validator));
    expect(suite.criteria).toEqual({ a: [], b: ['is-kind'], 'b-2': [] });
  });

  it("refuses an edit of a stale revision, but not because of another scenario's change", () => {
    const suite = new Given({ scenarios: [a, b] });
    const { revision } = suite;
    suite.after(edit(suite, { persona: 'Calm' }));
    expect(refusalOf(() => edit(suite, { persona: 'Cross' }, { revision }))).toMatch(
      /^conflict: `a` was changed by ann/,
    );
    expect(refusalOf(() => edit(suite, {}, { revision: 99 }))).toMatch(/^conflict/);
    expect(archiveScenario(suite.state, 'b', revision)).toHaveLength(1);
  });

  it('refuses a list of shared criteria that was read before one was assigned', () => {
    const suite = new Given({ scenarios: [a] });
    const read = () => ({ revision: scenarioView(suite.state, 'a').revision, sharedCriteria: [] });
    const stale = read();
    suite.after(addCriterion(suite.state, { text: 'Is kind', appliesTo: ['a'] }, validator));
    expect(refusalOf(() => edit(suite, {}, stale))).toMatch(/^conflict: `is-kind` was changed/);
    expect(suite.after(edit(suite, {}, read())).criteria).toEqual({ a: [] });
  });

  it('refuses a taken id, a changed id and an unknown tool', () => {
    const suite = new Given({ scenarios: [a] });
    expect(refusalOf(() => addScenario(suite.state, { scenario: a }, validator))).toMatch(/^conflict/);
    expect(refusalOf(() => edit(suite, { id: 'z' }))).toMatch(/^invalid.*cannot change/);
    expect(refusalOf(() => edit(suite, { criteria: [{ called: 'pay' }] }))).toMatch(/^invalid.*Choose from `refund`/);
  });

  it('duplicates a scenario with its own and its chosen criteria', () => {
    const suite = new Given({
      scenarios: [{ ...a, criteria: ['own'] }, b],
      criteria: [{ text: 'chosen', appliesTo: ['a'] }],
    });
    suite.after(duplicateScenario(suite.state, 'a', validator));
    expect(suite.criteria).toEqual({ a: ['chosen', 'own'], b: [], 'a-copy': ['chosen', 'own'] });
  });

  it('archives, lists apart and restores', () => {
    const suite = new Given({ scenarios: [a, b] });
    suite.after(archiveScenario(suite.state, 'a', suite.revision));
    expect(suite.criteria).toEqual({ b: [] });
    expect(scenarioPage(suite.state, { archived: true }).items).toMatchObject([{ id: 'a', archived: true }]);
    expect(suite.after(restoreScenario(suite.state, 'a', suite.revision, validator)).criteria).toEqual({
      a: [],
      b: [],
    });
  });

  it('pages through a search with no gap or repeat', () => {
    const { state } = new Given({
      scenarios: [...'abcdefg'].map((id, i) => scenario(id, { persona: i % 2 ? 'Calm' : 'In a HURRY' })),
    });
    const first = scenarioPage(state, { search: 'hurry', limit: 2 });
    const second = scenarioPage(state, { search: 'hurry', limit: 2, cursor: first.next });
    expect([...first.items, ...second.items].map(({ id }) => id)).toEqual([...'aceg']);
    expect(second.next).toBeUndefined();
    expect(refusalOf(() => scenarioPage(state, { cursor: 'x' }))).toMatch(/^invalid/);
  });

  it('asks for the checks to be confirmed when their wording changes', () => {
    const both = { id: 'pays', text: 'Refunds', called: 'refund' };
    const suite = new Given({ scenarios: [{ ...a, criteria: [both, { id: 'kind', text: 'Is kind' }] }] });
    const reworded = { criteria: [{ ...both, text: 'Declines' }] };
    expect(refusalOf(() => edit(suite, reworded))).toMatch(/^conflict.*confirmChecks/);
    expect(edit(suite, reworded, { confirmChecks: true })).toHaveLength(1);
    expect(edit(suite, { criteria: [both, { id: 'kind', text: 'Is warm' }] })).toHaveLength(1);
  });
});

describe('responses', () => {
  it('replaces one response, and keeps its conditions, sequence, repeat and neighbours', () => {
    const rules = [
      { when: { id: '7' }, sequence: [{ error: 'Down' }, { returns: 1 }], repeat: 'cycle' },
      { when: { id: '8' }, error: 'No' },
    ];
    const suite = new Given({ scenarios: [a, b].map((one) => ({ ...one, toolResponses: { refund: rules } })) });
    for (const place of [{ step: 1 }, { rule: 1 }]) {
      suite.after(
        editResponse(
          suite.state,
          'a',
          { revision: suite.revision, tool: 'refund', ...place, response: { returns: 2 } },
          validator,
        ),
      );
    }
    expect([...suite.state.scenarios.values()].map(({ value }) => value.toolResponses?.refund)).toEqual([
      [
        { ...rules[0], sequence: [{ error: 'Down' }, { returns: 2 }] },
        { when: { id: '8' }, returns: 2 },
      ],
      rules,
    ]);
  });

  it('refuses one that contradicts a check, unless the same save changes the check', () => {
    const check = { id: 'paid', called: 'refund', returns: { paid: true } };
    const suite = new Given({ scenarios: [a, b], criteria: [{ ...check, appliesTo: ['a'] }] });
    const unpaid = { toolResponses: { refund: [{ returns: { paid: false } }] } };
    expect(refusalOf(() => edit(suite, unpaid))).toMatch(/^invalid.*The check `paid` expects/);
    expect(edit(suite, unpaid, { sharedCriteria: [] })).toHaveLength(2);

    const criterion = { ...check, returns: { paid: false } };
    expect(edit(suite, unpaid, { sharedEdits: [{ revision: suite.revision, criterion }] })).toMatchObject([
      { type: 'ScenarioSaved' },
      { type: 'CriterionSaved', data: { criterion: { ...criterion, appliesTo: ['a'] } } },
    ]);
  });
});

describe('groups', () => {
  const given = () =>
    new Given({
      scenarios: [
        scenario('a', { group: 'Refunds', criteria: ['own'] }),
        scenario('b', { group: 'Refunds' }),
        scenario('c', { group: 'Orders' }),
      ],
    });

  it('renames all members, and touches nothing else', () => {
    const suite = given();
    suite.after(renameGroup(suite.state, { from: 'Refunds', to: 'Money' }));
    expect(groupsIn(suite.state)).toEqual([
      { name: 'Money', scenarioCount: 2 },
      { name: 'Orders', scenarioCount: 1 },
    ]);
    expect(suite.criteria).toEqual(given().criteria);
  });

  it('refuses renaming onto an existing name, or from none', () => {
    expect(refusalOf(() => renameGroup(given().state, { from: 'Refunds', to: 'orders ' }))).toMatch(/^conflict/);
    expect(refusalOf(() => renameGroup(given().state, { from: 'Refund', to: 'X' }))).toMatch(
      /^not_found.*Did you mean/,
    );
  });

  it('exists only while an active scenario uses it', () => {
    const suite = given();
    suite.after(archiveScenario(suite.state, 'c', suite.revision));
    suite
      .after(assignGroup(suite.state, { scenarios: ['a'] }))
      .after(assignGroup(suite.state, { scenarios: ['b'], group: 'New' }));
    expect(groupsIn(suite.state)).toEqual([{ name: 'New', scenarioCount: 1 }]);
  });
});
