import { describe, expect, it } from '@jest/globals';
import {
  attemptId,
  type AttemptResult,
  type Fault,
  type NewEvent,
  type Outcome,
  type RunDefinition,
  type RunEventType,
} from '@greenroom/contracts';
import { Lineup } from '@greenroom/history';
import { abandonedBy } from './abandon.ts';
import { advance, awaitEvaluation, MAX_RECOVERIES, type Settlement } from './advance.ts';
import { cancel, rescore, retry } from './commands.ts';
import { apply, started, type RunState } from './state.ts';

type RunEvent = NewEvent<RunEventType>;

function brief({ type, data }: RunEvent): string {
  if (type === 'AttemptScheduled') return `schedule ${data.attemptId} ${data.trigger}`;
  if (type === 'AttemptSettled') return `settle ${data.attemptId} ${data.result.outcome}`;
  if (type === 'RescoreRequested') return `rescore ${data.attemptId}`;
  if (type === 'ConversationSkipped') return `skip ${data.conversation.index}`;
  if (type === 'RunStopped') return `stop ${data.stop.reason}`;
  return type === 'RunFinished' ? `finish ${data.outcome}` : type;
}

/** A run of `total` conversations that has released its first window. */
function given(total: number, window = total, fields: Partial<RunDefinition> = {}) {
  const definition = { kind: 'suite', total, versions: [{ agent: {} }], models: {}, ...fields } as RunDefinition;
  const state = started('r', definition);
  const entry = { id: 's', name: 'S', channels: ['chat' as const], scripted: false, needs: [] };
  const lineup = new Lineup([entry], { styles: ['calm'], repetitions: total, sides: 1 });
  const commit = (events: RunEvent[]) => {
    for (const event of events) apply(state, event);
    return events.map(brief);
  };
  const when = (...settlements: Settlement[]) => commit(advance(state, settlements, { lineup, window }));
  const command = (decide: (state: RunState) => RunEvent[]) => [...commit(decide(state)), ...when()];
  return { state, lineup, first: when(), when, command };
}

function evaluated(
  index: number,
  outcome: Outcome,
  { number = 1, version = 1, ...fields }: Partial<AttemptResult> & { number?: number; version?: number } = {},
): Settlement {
  return {
    attemptId: attemptId('r', index, number),
    result: { outcome, endReason: 'customer_done', durationMs: 1, usage: {}, unmet: [], ...fields },
    seal: { attempt: { version: 3, hash: 'a' }, evaluation: { version, hash: 'e' } },
  };
}

const fault = (source: Fault['source'], kind: Fault['kind'], stopsRun?: boolean): Fault => ({
  source,
  kind,
  message: 'x',
  stopsRun,
});

describe('a run', () => {
  it('releases a window, and one more attempt for each that settles', () => {
    const run = given(3, 2);
    expect(run.first).toEqual(['schedule r.0.1 first', 'schedule r.1.1 first']);
    expect(run.when(evaluated(1, 'passed'))).toEqual(['settle r.1.1 passed', 'schedule r.2.1 first']);
  });

  it.each([
    ['passed', 'passed', 'passed'],
    ['passed', 'unresolved', 'unresolved'],
    ['unresolved', 'failed', 'failed'],
  ] as const)('of a %s and a %s conversation is %s', (a, b, outcome) => {
    expect(given(2).when(evaluated(0, a), evaluated(1, b)).at(-1)).toBe(`finish ${outcome}`);
  });

  it('takes no notice of a repeated, stale or unknown evaluation', () => {
    const run = given(2);
    expect(run.when(evaluated(0, 'failed', { version: 2 }), evaluated(0, 'failed', { version: 2 }))).toHaveLength(1);
    expect(run.when(evaluated(0, 'passed'), evaluated(1, 'passed', { number: 2 }), evaluated(7, 'passed'))).toEqual([]);
    expect(run.state.counts).toEqual({ passed: 0, failed: 1, unresolved: 0 });
  });

  it('leaves the state alone while it decides', () => {
    const { state, lineup } = given(2, 1);
    const decide = () => advance(state, [evaluated(0, 'passed')], { lineup, window: 1 }).map(brief);
    expect([decide(), decide()]).toEqual(Array(2).fill(['settle r.0.1 passed', 'schedule r.1.1 first']));
  });
});

describe('a late request', () => {
  const withLateStep = (settlement: Settlement): Settlement => ({
    ...settlement,
    seal: { ...settlement.seal, attempt: { version: 5, hash: 'a' } },
  });

  it('keeps a run from finishing until it has been evaluated', () => {
    const run = given(1);
    expect(run.command((state) => awaitEvaluation(state, 'r.0.1', 5))).toEqual(['EvaluationAwaited']);
    expect(run.command((state) => awaitEvaluation(state, 'r.0.1', 5))).toEqual([]);
    expect(run.when(evaluated(0, 'passed'))).toEqual(['settle r.0.1 passed']);
    expect(run.when(withLateStep(evaluated(0, 'failed', { version: 2 }))).at(-1)).toBe('finish failed');
  });

  it('is not awaited once its evaluation has been settled', () => {
    const run = given(2);
    run.when(withLateStep(evaluated(0, 'failed')));
    expect(awaitEvaluation(run.state, 'r.0.1', 5)).toEqual([]);
  });

  it('that fails a replaced attempt fails the conversation, whatever the new attempt does', () => {
    const run = given(1);
    run.when(evaluated(0, 'unresolved', { fault: fault('greenroom', 'outage') }));
    run.when(withLateStep(evaluated(0, 'failed', { version: 2 })));
    expect(run.when(evaluated(0, 'passed', { number: 2 })).at(-1)).toBe('finish failed');
    expect(run.state.passedAfterRecovery).toBe(0);
  });

  it('undoes a first-time pass, which a review does not', () => {
    const run = given(2);
    run.when(evaluated(0, 'passed'), evaluated(1, 'passed'));
    run.when(withLateStep(evaluated(0, 'failed', { version: 2 })));
    run.when(evaluated(1, 'failed', { version: 3, outcomeBeforeReviews: 'passed' }));
    expect(run.state).toMatchObject({ passedFirstTime: 1, countsBeforeReviews: { passed: 1, failed: 1 } });
  });

  it('that could not be evaluated leaves no pass behind', () => {
    const run = given(1);
    run.when(evaluated(0, 'passed'));
    expect(run.when({ ...withLateStep(evaluated(0, 'unresolved')), abandoned: true }).at(-1)).toBe('finish unresolved');
  });
});

describe('recovery', () => {
  it.each([fault('agent', 'outage'), fault('customer', 'outage'), fault('customer', 'misbehaviour')])(
    'follows $source $kind, and the pass is counted apart',
    (cause) => {
      const run = given(1);
      expect(run.when(evaluated(0, 'unresolved', { fault: cause }))).toEqual([
        'settle r.0.1 unresolved',
        'schedule r.0.2 recovery',
      ]);
      run.when(evaluated(0, 'passed', { number: 2 }));
      expect(run.state).toMatchObject({ finished: true, counts: { passed: 1, unresolved: 0 }, passedAfterRecovery: 1 });
    },
  );

  it.each([
    ['unresolved', fault('agent', 'misbehaviour')],
    ['unresolved', fault('agent', 'rejected')],
    ['unresolved', fault('judge', 'outage')],
    ['failed', fault('agent', 'outage')],
  ] as const)('does not follow a %s attempt with %j', (outcome, cause) => {
    expect(
      given(1)
        .when(evaluated(0, outcome, { fault: cause }))
        .at(-1),
    ).toBe(`finish ${outcome}`);
  });

  it('is bounded', () => {
    const run = given(1);
    for (let number = 1; number <= MAX_RECOVERIES + 1; number++) {
      expect(run.state.finished).toBe(false);
      run.when(evaluated(0, 'unresolved', { number, fault: fault('agent', 'outage') }));
    }
    expect(run.state).toMatchObject({ finished: true, counts: { unresolved: 1 } });
  });
});

describe('stopping', () => {
  it('on request skips what has not started, and waits for what has', () => {
    const run = given(3, 1);
    expect(run.command((state) => cancel(state, 'key'))).toEqual(['stop cancelled', 'skip 1', 'skip 2']);
    expect(run.when(evaluated(0, 'passed'))).toEqual(['settle r.0.1 passed', 'finish unresolved']);
    expect(run.command((state) => cancel(state, 'key'))).toEqual([]);
  });

  it('follows a fault that every conversation would meet', () => {
    const refused = evaluated(0, 'unresolved', { fault: fault('customer', 'rejected', true) });
    expect(given(2, 1).when(refused)).toEqual(['stop fault', 'settle r.0.1 unresolved', 'skip 1', 'finish unresolved']);
  });

  it('follows a spent budget, unless nothing is left to do', () => {
    const usage = { agent: { calls: 1, input: 90, output: 10 } };
    const spend = (total: number) =>
      given(total, 1, { budget: { tokens: 100 } }).when(evaluated(0, 'passed', { usage }));
    expect(spend(2)).toEqual(['settle r.0.1 passed', 'stop budget', 'skip 1', 'finish unresolved']);
    expect(spend(1)).toEqual(['settle r.0.1 passed', 'finish passed']);
  });
});

describe('a finished run', () => {
  const finished = () => {
    const run = given(2);
    run.when(evaluated(0, 'passed'), evaluated(1, 'failed'));
    return run;
  };

  it('retries what did not pass, and finishes again', () => {
    const run = finished();
    expect(run.command((state) => retry(state))).toEqual(['RunReopened', 'schedule r.1.2 request']);
    expect(run.when(evaluated(1, 'passed', { number: 2 }))).toEqual(['settle r.1.2 passed', 'finish passed']);
    expect(() => retry(run.state)).toThrow('nothing to retry');
  });

  it('rescores the latest attempts, and starts none', () => {
    const run = finished();
    expect(run.command((state) => rescore(state, undefined, {}))).toEqual([
      'RunReopened',
      'rescore r.0.1',
      'rescore r.1.1',
    ]);
    run.when(
      evaluated(0, 'unresolved', { version: 2, fault: fault('agent', 'outage') }),
      evaluated(1, 'passed', { version: 2 }),
    );
    expect(run.state).toMatchObject({ finished: true, counts: { passed: 1, failed: 0, unresolved: 1 } });
  });

  it('keeps its results when the evaluator gives up on a rescore', () => {
    const run = finished();
    run.command((state) => rescore(state, [0], { planId: 'other', judge: { model: 'other' } }));
    const parked = {
      ...evaluated(0, 'unresolved'),
      result: abandonedBy('evaluator'),
      abandoned: true,
      ofRescore: true,
    };
    expect(run.when(parked, parked)).toEqual(['RescoreAbandoned', 'finish failed']);
    expect(run.state).toMatchObject({ counts: { passed: 1, failed: 1 }, rework: { partial: false } });
    expect(run.state.rework?.message).toContain('kept failing');
    expect(retry(run.state, [0])).toHaveLength(1);
  });

  it('is not stopped in a rescore by the fault that once ended a conversation', () => {
    const run = finished();
    run.command((state) => rescore(state, [1], {}));
    const again = evaluated(1, 'failed', { version: 2, fault: fault('agent', 'rejected', true) });
    expect(run.when(again)).toEqual(['settle r.1.1 failed', 'finish failed']);
  });

  it('is sealed again after a review', () => {
    expect(finished().when(evaluated(1, 'passed', { version: 3 }))).toEqual(['settle r.1.1 passed', 'finish passed']);
  });

  it('is the only kind that can be reworked', () => {
    expect(() => retry(given(1).state)).toThrow('has not finished');
    expect(() => retry(finished().state, [2])).toThrow('no conversation 2');
  });
});
