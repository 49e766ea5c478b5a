import { expect, it } from '@jest/globals';
import { chain, EMPTY } from '@greenroom/backend';
import { planStream, scenarioStream, type NewEvent, type RunDefinition, type Stream } from '@greenroom/contracts';
import type { SavedScenario } from '@greenroom/definitions';
import { contentIdOf } from '@greenroom/queries';
import { Chains } from './chains.ts';
import { PlanAudit } from './plan-audit.ts';
import { AuditedTexts } from './world-texts.ts';

const planId = 'a'.repeat(32);
const shared = { id: 'kind', text: 'Is kind' };
const scenarios = ['a', 'b', 'c'].map((id) => ({ id, name: id, script: ['Hi'], criteria: [{ id: 'own', says: id }] }));
const entries = scenarios.map((scenario) => ({
  scenarioId: scenario.id,
  contentId: contentIdOf(scenario),
  maxTurns: 1,
  channels: [],
  shared: [0],
}));

/** The criteria that the audit finds. Every hash chain is sound, as a forger would make it. */
async function audited(contents: SavedScenario[], pages = [entries.slice(0, 2), entries.slice(2)]) {
  const chained = (stream: Stream, events: NewEvent[]) =>
    chain(stream, EMPTY, events, { actor: 'ann', causation: 'test', time: '2027-01-01T00:00:00Z', commit: 'c' });
  const plan = chained(planStream('t', planId), [
    { type: 'PlanFrozen', data: { suiteId: 'shop', scenarioCount: 3, pageSize: 2, criteria: [shared] } },
    ...pages.map((page): NewEvent => ({ type: 'ScenariosListed', data: { entries: page } })),
  ]);
  async function* events() {
    yield* plan.events;
    for (const [index, scenario] of contents.entries())
      yield* chained(scenarioStream('t', 'shop', entries[index]!), [{ type: 'ScenarioStored', data: { scenario } }])
        .events;
  }
  const chains = new Chains(events());
  const texts = new AuditedTexts(chains, { runId: 'run', suiteId: 'shop' });
  const audit = new PlanAudit(chains, { planId, plan: plan.head } as RunDefinition, '2027-01-01', texts);
  return (await audit.read(planId)).map(({ criteria }) => criteria);
}

it('gives each scenario its shared criteria and then its own', async () => {
  expect(await audited(scenarios)).toEqual(scenarios.map(({ criteria }) => [shared, ...criteria]));
});

it.each([
  ['a changed message', scenarios.with(1, { ...scenarios[1]!, script: ['Ho'] }), '`b`'],
  ['a dropped criterion', scenarios.with(1, { ...scenarios[1]!, criteria: [] }), '`b`'],
  ['swapped contents', scenarios.toReversed(), '`a`'],
  ['missing content', scenarios.slice(0, 2), '`c`'],
])('catches %s', (_, contents, id) => expect(audited(contents)).rejects.toThrow(`The scenario ${id} is missing, or`));

it.each([
  ['pages that a reader would number differently', [entries.slice(0, 1), entries.slice(1)]],
  ['a missing page', [entries.slice(0, 2)]],
  ['a shared criterion that it lacks', [entries.slice(0, 2), [{ ...entries[2]!, shared: [1] }]]],
])('refuses a plan with %s', (_, pages) => expect(audited(scenarios, pages)).rejects.toThrow('incomplete'));
