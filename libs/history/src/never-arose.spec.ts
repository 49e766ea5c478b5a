import { expect, it } from '@jest/globals';
import type { AttemptResult, RunEventType, StoredEvent } from '@greenroom/contracts';
import { evolveRunView, type RunView } from './run-view.ts';

const event = (type: RunEventType, data: object) => ({ stream: 'run/r', type, data }) as StoredEvent<RunEventType>;
const STARTED = event('RunStarted', { run: { total: 2, versions: [{ agent: { type: 'openai-chat' } }], models: {} } });
const FINISHED = event('RunFinished', { outcome: 'passed', counts: { passed: 2, failed: 0, unresolved: 0 } });
const WHOLE_RESCORE = event('RunReopened', { rework: { kind: 'rescore', indexes: [0, 1] } });
const settled = (result: Partial<AttemptResult>) =>
  event('AttemptSettled', { conversation: { side: 0 }, passedFirstTime: 0, result: { usage: {}, ...result } });
const missing = (...ids: string[]) => settled({ neverArose: ids.map((id) => ({ id, label: `Does ${id}` })) });

/** The view is stored as JSON between events. */
const runAfter = (...events: StoredEvent<RunEventType>[]) =>
  [STARTED, ...events].reduce<RunView | undefined>(
    (view, next) => JSON.parse(JSON.stringify(evolveRunView(view, next))) as RunView,
    undefined,
  )!.run;

it('names what arose nowhere, whatever its id, and only once the run has finished', () => {
  const played = [missing('a', '__proto__', 'constructor'), settled({ arose: ['a'] })];
  expect(runAfter(...played).notices).toEqual([]);
  expect(runAfter(...played, FINISHED).neverArose?.map(({ id }) => id)).toEqual(['__proto__', 'constructor']);
});

it('remembers what arose before a whole rescore that stops early', () => {
  const rescoring = [settled({ arose: ['a'] }), FINISHED, WHOLE_RESCORE, missing('a')];
  expect(runAfter(...rescoring, FINISHED).neverArose).toHaveLength(1);
  expect(runAfter(...rescoring, event('RunStopped', { stop: {} }), FINISHED).neverArose).toBeUndefined();
});

it('keeps the notice short, and says how many it leaves out', () => {
  const ids = Array.from({ length: 1000 }, (_, index) => String(index).padEnd(500, 'x'));
  const { notices, neverArose } = runAfter(missing(...ids), FINISHED);
  expect(neverArose).toHaveLength(1000);
  expect(notices).toEqual([expect.stringContaining('and 997 more')]);
  expect(notices[0]!.length).toBeLessThan(1000);
});
