import { describe, expect, it } from '@jest/globals';
import { initialAgent } from '../agent/agent-state.ts';
import { addCriterion } from '../criterion/edit-criterion.ts';
import { addScenario, archiveScenario, editScenario } from '../scenario/edit-scenario.ts';
import { assignGroup } from '../scenario/groups.ts';
import { editSuite } from './edit-suite.ts';
import { agent, Given, refusalOf, validator, scenario } from './given.fixture.ts';
import { proposeDraft } from './push.ts';
import type { SuiteEvent } from './suite-state.ts';

const [a, b, c] = [scenario('a'), scenario('b'), scenario('c')];
const file = { scenarios: [a, b] };

describe('a push', () => {
  it('records nothing for the same file, and only what differs for another', () => {
    const suite = new Given(file);
    expect(suite.push(file)).toEqual([]);
    expect(suite.push({ scenarios: [a, c] })).toEqual([
      { type: 'ScenarioSaved', data: { scenario: c, pushed: true } },
      { type: 'ScenarioArchived', data: { scenarioId: 'b', pushed: true } },
    ]);
  });

  it("restores a scenario that comes back, and follows the file's order", () => {
    const suite = new Given({ ...file, criteria: ['x', 'y'].map((text) => ({ text })) });
    suite.after(suite.push({ scenarios: [b] }));
    suite.after(suite.push({ scenarios: [c, b, a], criteria: [{ text: 'y' }, { text: 'x' }] }));
    expect(Object.entries(suite.criteria)).toEqual(['c', 'b', 'a'].map((id) => [id, ['y', 'x']]));
    expect(suite.state.activeCount).toBe(3);
  });

  describe.each<[string, (suite: Given) => SuiteEvent[]]>([
    [
      'an edited scenario',
      ({ state, revision }) => editScenario(state, 'a', { revision, scenario: { ...a, persona: 'Calm' } }, validator),
    ],
    ['an added scenario', ({ state }) => addScenario(state, { scenario: c }, validator)],
    ['an archived scenario', ({ state, revision }) => archiveScenario(state, 'a', revision)],
    ['a grouping', ({ state }) => assignGroup(state, { scenarios: ['b'], group: 'New' })],
    ['an added criterion', ({ state }) => addCriterion(state, { text: 'Is kind' }, validator)],
    ['new models', ({ state, revision }) => editSuite(state, { revision, models: { judge: { model: 'm' } } })],
  ])('over %s', (_, edit) => {
    const suite = new Given(file);
    const before = suite.revision;
    suite.after(edit(suite));

    it.each([undefined, { suite: before, agent: 1 }, { suite: 99, agent: 1 }])(
      'is refused when the file has seen %j',
      (seen) => {
        expect(refusalOf(() => suite.push(file, seen))).toMatch(/^conflict: .*greenroom pull.*by ann at 2027/);
      },
    );

    it.each(['all' as const, { suite: suite.revision, agent: 1 }])('goes through when it has seen %j', (seen) => {
      expect(suite.push(file, seen)).toHaveLength(1);
    });
  });

  it("treats the agent's draft alike", () => {
    const proposal = { agent, suiteId: 'shop', suiteRevision: 10 };
    const edited = { ...initialAgent(), draft: { ...agent, model: 'other' }, revision: 2, pushed: false };
    expect(refusalOf(() => proposeDraft(edited, proposal, { suite: 9, agent: 1 }))).toMatch(/^conflict/);
    expect(proposeDraft(edited, proposal, { suite: 9, agent: 2 })).toEqual([{ type: 'DraftProposed', data: proposal }]);
    expect(proposeDraft(edited, { ...proposal, agent: edited.draft }, undefined)).toEqual([]);
  });
});
