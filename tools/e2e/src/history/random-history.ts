import { setTimeout } from 'node:timers/promises';
import * as fc from 'fast-check';
import { body, GreenroomError, type Schemas } from '@greenroom/sdk';
import { customerSays, judgeScores, type StandIn } from '@greenroom/testing';
import type { InProcess } from './in-process.ts';

const KINDS = ['cancel', 'retry', 'rescore', 'rescore-current', 'review', 'fork'] as const;

const act = fc.record({
  kind: fc.constantFrom(...KINDS),
  index: fc.nat(5),
  /** Whether it waits for the work before it, or cuts across it. */
  waits: fc.boolean(),
});

export const histories = fc.record({
  repetitions: fc.integer({ min: 1, max: 2 }),
  concurrency: fc.integer({ min: 1, max: 4 }),
  acts: fc.array(act, { minLength: 2, maxLength: 7 }),
});

export type History = typeof histories extends fc.Arbitrary<infer T> ? T : never;

/** Stopped at once, and then given every kind of further work. */
export const EVERYTHING: History = {
  repetitions: 2,
  concurrency: 1,
  acts: KINDS.map((kind) => ({ kind, index: 0, waits: true })),
};

/** Numbers from 0 up to 1, the same for each seed. */
export async function seeded(seed: number): Promise<() => number> {
  const numbers = await fc.sample(fc.noBias(fc.nat(999)), { seed, numRuns: 10_007 });
  let next = 0;
  return () => numbers[next++ % numbers.length]! / 1000;
}

/** Models that pass, fail, call tools, break character, refuse and answer nonsense. */
export function behaveAtRandom(standIn: StandIn, random: () => number): void {
  const oneOf = <T>(...choices: T[]) => choices[Math.floor(random() * choices.length)];
  const calls = (name: string) => ({ toolCalls: [{ name, input: { id: '7' } }] });
  const refusal = { status: 400, body: { error: { message: 'No.' } } };
  standIn
    .answer('agent', () =>
      oneOf<object | string>(
        'A refund.',
        'A refund.',
        'Sorry.',
        'Sorry.',
        calls('look_up'),
        calls('to_billing'),
        calls('to_human'),
        refusal,
      ),
    )
    .answer('customer', () => oneOf(customerSays(''), customerSays('And then?'), customerSays('Thanks.', 'done')))
    .answer('judge', (asked) => oneOf(undefined, undefined, judgeScores(asked, 2), { content: 'Nonsense.' }));
}

const suiteOf = (standIn: StandIn, word: string) =>
  standIn.suite({
    agent: {
      tools: [
        { name: 'look_up' },
        { name: 'to_billing', routesTo: 'billing' },
        { name: 'to_human', handoff: 'takeover' },
      ],
    },
    criteria: [{ id: 'helps', text: 'The agent helps' }],
    scenarios: [
      { name: 'Scripted', script: ['Hello', 'A refund, please'], criteria: [{ says: word }] },
      { name: 'Free', objective: 'Get a refund.', maxTurns: 3, criteria: [{ handoff: false }] },
      {
        name: 'Voice',
        script: ['Hello'],
        channels: ['voice'],
        toolResponses: { look_up: [{ returns: { found: true } }] },
      },
    ],
  }) as Schemas['Suite'];

/** Plays a history to its end, and gives the ids of its runs. */
export async function play({ client, idle }: InProcess, standIn: StandIn, { acts, ...options }: History) {
  const push = (word: string) => body(client.PUT('/v1/suites', { body: suiteOf(standIn, word) }));
  const suite = { path: { suiteId: (await push('refund')).id } };
  const { id: runId } = await body(client.POST('/v1/suites/{suiteId}/runs', { params: suite, body: options }));
  const params = { path: { runId } };
  const runIds = [runId];

  async function perform(kind: (typeof KINDS)[number], index: number) {
    const attempt = { path: { attemptId: `${runId}.${index}.1` } };
    const conversations = index % 2 ? [index] : undefined;
    switch (kind) {
      case 'cancel':
        return client.POST('/v1/runs/{runId}/cancel', { params });
      case 'retry':
        return client.POST('/v1/runs/{runId}/retry', { params, body: { conversations } });
      case 'rescore':
        return client.POST('/v1/runs/{runId}/rescore', { params, body: { conversations } });
      case 'rescore-current':
        await push('sorry');
        return client.POST('/v1/runs/{runId}/rescore', { params, body: { currentCriteria: true } });
      case 'review': {
        const review = { criterionId: 'helps', outcome: index % 2 ? 'passed' : 'failed', note: 'Seen.' } as const;
        return client.POST('/v1/attempts/{attemptId}/reviews', { params: attempt, body: review });
      }
      case 'fork': {
        const fork = client.POST('/v1/attempts/{attemptId}/forks', {
          params: attempt,
          body: { turn: 2 - (index % 2) },
        });
        return runIds.push((await body(fork)).id);
      }
    }
  }

  for (const { kind, index, waits } of acts) {
    await (waits && kind !== 'cancel' ? idle() : setTimeout(10 * index));
    // Asking for what the run does not allow at that moment is part of a history too.
    await perform(kind, index).catch((error: unknown) => {
      if (!(error instanceof GreenroomError && error.status < 500)) throw error;
    });
  }
  await idle();
  return runIds;
}
