import { expect, it } from '@jest/globals';
import { Suite } from '@greenroom/definitions';
import type { Refusal } from '@greenroom/errors';
import { validated } from '@greenroom/validation';
import { validatedContents } from './validate-suite.ts';

const tools = [{ name: 'refund' }, { name: 'verify' }, { name: 'transfer', routesTo: 'Billing' }];
const agent = { name: 'shop', type: 'openai-chat', baseUrl: 'http://127.0.0.1/v1', model: 'm', tools };

async function contentsWith(criterion: object) {
  const scenarios = [{ name: 'One', script: ['Hi', 'Bye'], criteria: [criterion] }];
  return validatedContents(validated(Suite, { name: 'Shop', agent, scenarios }));
}

const never = { neverCalled: 'refund' };
const nested = (depth: number): object => (depth ? { anyOf: [nested(depth - 1)] } : never);

it.each<[object, string, string]>([
  [{ until: { called: 'verify' } }, '', 'states nothing'],
  [{ text: 'Waits', until: { called: 'verify' } }, 'until', 'Add what is forbidden'],
  [{ called: 'refund', until: { called: 'verify' } }, 'called', 'Only a prohibition can end'],
  [{ ...never, until: 'verify' }, 'until.text', 'Only checks can go here'],
  [{ ...never, until: { neverSays: 'no' } }, 'until.neverSays', 'happens at one moment'],
  [{ ...never, until: { handoff: false } }, 'until.handoff', 'happens at one moment'],
  [{ ...never, until: { anyOf: [{ finishes: true }] } }, 'until.anyOf.0.finishes', 'happens at one moment'],
  [{ ...never, until: { called: 'verify', times: 2 } }, 'until.times', 'Give only the fewest calls'],
  [{ ...never, until: { called: 'verfy' } }, 'until.called', 'Did you mean `verify`?'],
  [{ onlyCalls: ['refnd'] }, 'onlyCalls.0', 'Did you mean `refund`?'],
  [{ onlyCalls: 'refund' }, 'onlyCalls', 'Give a list'],
  [{ neverRoutedTo: 'Biling' }, 'neverRoutedTo', 'Did you mean `Billing`?'],
  [{ neverMatches: '/card/i' }, 'neverMatches', 'Leave out the slashes'],
  [{ neverMatches: '\bcard\b' }, 'neverMatches', 'Use single quotes'],
  [{ neverMatches: '(?<!x)y' }, 'neverMatches', ''],
  [{ anyOf: [] }, 'anyOf', 'List the checks'],
  [{ anyOf: [never, 'Apologises'] }, 'anyOf.1.text', 'Only checks can go here'],
  [{ anyOf: [never, { mayCall: 'verify' }] }, 'anyOf.1.mayCall', 'always holds'],
  [{ anyOf: [{ ...never, required: false }] }, 'anyOf.0.required', 'Move this out'],
  [{ anyOf: [{ ...never, with: { amount: { gt: 1 } } }] }, 'anyOf.0.with.amount.gt', '`$gt`'],
  [nested(40), 'anyOf.0', 'nested too deeply'],
  [{ ...never, turn: 0 }, 'turn', 'starts turn 1'],
  [{ ...never, turn: 3 }, 'turn', 'ends after turn 2'],
  [{ text: 'Greets', turn: 1 }, 'turn', 'name the turn in the wording'],
  [{ anyOf: [{ finishes: true }], turn: 1 }, 'turn', '`finishes` is about the whole conversation'],
  [{ anyOf: [{ ...never, turn: 2 }], turn: 1 }, 'turn', 'not both'],
])('%j is refused at "%s", with the likely fix', async (criterion, place, words) => {
  const [problem] = await contentsWith(criterion).then(
    () => [],
    (refusal: Refusal) => refusal.problems,
  );
  expect([problem?.path.slice(4).join('.'), problem?.message]).toEqual([place, expect.stringContaining(words)]);
});

it.each<[object, string]>([
  [{ onlyCalls: [] }, 'only-calls'],
  [{ ...never, until: { called: 'verify', returns: { ok: true } }, turn: 'last' }, 'never-called-refund'],
  [{ anyOf: [{ called: 'refund' }, { handoff: 'approval' }] }, 'any-of-called-refund-handoff-approval'],
])('%j is accepted', async (criterion, id) => {
  expect((await contentsWith(criterion)).scenarios[0]!.criteria).toEqual([{ id, ...criterion }]);
});
