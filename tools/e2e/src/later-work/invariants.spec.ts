import { describe, expect, it } from '@jest/globals';
import * as fc from 'fast-check';
import { body, GreenroomError, runEvents, type Greenroom, type Schemas } from '@greenroom/sdk';
import { judgeScores, MODES, useInstallation, useStandIn, type StandIn } from '@greenroom/testing';
import { decidingAttempt, reviewInWords } from '@greenroom/wording';

type Report = Schemas['Report'];

const SEED = 20_270_102;
const TIMEOUT_MS = 600_000;
const SCENARIOS = ['a', 'b', 'c'];
const KINDS = ['run', 'retry', 'rescore', 'rescore-current', 'review', 'edit', 'archive', 'erase'] as const;
const LATER_WORK = new Set(['retry', 'rescore', 'rescore-current', 'review']);
const DOWN = { status: 400, body: { error: { message: 'No.' } } };

const acts = fc.record({
  kind: fc.oneof(fc.constantFrom(...KINDS), fc.constantFrom<(typeof KINDS)[number]>('retry', 'rescore', 'review')),
  index: fc.nat(SCENARIOS.length - 1),
  /** Whether a retry or a rescore is of that conversation alone; for a review, whether it passes. */
  flag: fc.boolean(),
  agent: fc.constantFrom('A refund.', 'Sorry.', 'down'),
  judge: fc.constantFrom<number | 'down'>(9, 2, 'down'),
  cancels: fc.oneof({ arbitrary: fc.constant(false), weight: 3 }, fc.constant(true)),
});
type Act = typeof acts extends fc.Arbitrary<infer T> ? T : never;

const CALM: Act = { kind: 'run', index: 0, flag: false, agent: 'A refund.', judge: 9, cancels: false };
const EVERYTHING: Partial<Act>[] = [
  { kind: 'review', flag: true },
  { kind: 'rescore', judge: 'down' },
  { kind: 'rescore', judge: 2 },
  { kind: 'retry', agent: 'down' },
  { kind: 'retry', flag: true, cancels: true },
  { kind: 'edit' },
  { kind: 'archive', index: 2 },
  { kind: 'rescore-current', judge: 'down' },
  { kind: 'run', cancels: true },
  { kind: 'retry' },
  { kind: 'erase' },
];

/** A suite and its runs, on which acts are performed one after another. The latest run takes the later work. */
class Project {
  runIds: string[] = [];
  private suiteId = '';
  private word = 'refund';
  private scenarios = SCENARIOS;

  constructor(
    private readonly client: Greenroom,
    private readonly standIn: StandIn,
    private readonly name: string,
  ) {}

  async push(): Promise<void> {
    const scenarios = this.scenarios.map((name) => ({ name, script: ['Hello'] }));
    const criteria = [
      { id: 'helps', text: 'The agent helps' },
      { id: 'word', says: this.word },
    ];
    const suite = this.standIn.suite({ name: this.name, criteria, scenarios }) as Schemas['Suite'];
    this.suiteId = (await body(this.client.PUT('/v1/suites', { body: suite }))).id;
  }

  reports(): Promise<Report[]> {
    return Array.fromAsync(this.runIds, (runId) =>
      body(this.client.GET('/v1/runs/{runId}/report', { params: { path: { runId } } })),
    );
  }

  async trends() {
    for (const runId of this.runIds)
      await this.client.GET('/v1/runs/{runId}/insights', { params: { path: { runId } } });
    const request = { params: { path: { suiteId: this.suiteId } }, body: { scenarios: SCENARIOS } };
    return (await body(this.client.POST('/v1/suites/{suiteId}/trends', request))).items;
  }

  /** Gives false if the act was refused. */
  async perform(act: Act): Promise<boolean> {
    const { agent, judge, cancels } = act;
    const cancelled = Promise.withResolvers<void>();
    this.standIn
      .answer('agent', () => cancelled.promise.then(() => (agent === 'down' ? DOWN : agent)))
      .answer('judge', (asked) => cancelled.promise.then(() => (judge === 'down' ? DOWN : judgeScores(asked, judge))));
    try {
      const run = await this.ask(act);
      if (run && cancels) await this.client.POST('/v1/runs/{runId}/cancel', { params: { path: { runId: run.id } } });
      cancelled.resolve();
      if (run) await Array.fromAsync(runEvents(this.client, run.id, { after: run.version }));
      return true;
    } catch (error) {
      if (error instanceof GreenroomError && error.status < 500) return false;
      throw error;
    }
  }

  private async ask({ kind, index, flag }: Act): Promise<Schemas['Run'] | undefined> {
    const { client, suiteId } = this;
    const params = { path: { runId: this.runIds.at(-1)! } };
    const conversations = flag ? [index] : undefined;
    if (kind === 'run') {
      const request = { params: { path: { suiteId } }, body: { concurrency: 2 } };
      const run = await body(client.POST('/v1/suites/{suiteId}/runs', request));
      this.runIds.push(run.id);
      return run;
    }
    if (kind === 'retry') return body(client.POST('/v1/runs/{runId}/retry', { params, body: { conversations } }));
    if (kind === 'rescore' || kind === 'rescore-current') {
      const options = { conversations, currentCriteria: kind === 'rescore-current' };
      return body(client.POST('/v1/runs/{runId}/rescore', { params, body: options }));
    }
    if (kind === 'review') {
      await client.POST('/v1/attempts/{attemptId}/reviews', {
        params: { path: { attemptId: `${params.path.runId}.${index}.1` } },
        body: { criterionId: 'helps', outcome: flag ? 'passed' : 'failed', note: 'Seen.' },
      });
    } else if (kind === 'erase') {
      if (this.runIds.length > 1)
        await client.DELETE('/v1/runs/{runId}', { params: { path: { runId: this.runIds.shift()! } } });
    } else {
      if (kind === 'edit') this.word = this.word === 'refund' ? 'sorry' : 'refund';
      else if (this.scenarios.length > 1) this.scenarios = this.scenarios.filter((name) => name !== SCENARIOS[index]);
      await this.push();
    }
    return undefined;
  }
}

const reviewOf = ({ attempts }: Schemas['ConversationReport']) =>
  attempts[0]?.criteria.find(({ id }) => id === 'helps')?.review;

/** The start of a review's words: whether it confirmed or overruled, and what. */
const actOf = (review?: Schemas['Review']) => review && [reviewInWords(review).split(' by ')[0], review.note];

function expectFirstVerdictsKept(before: Report, after: Report): void {
  const firsts = after.conversations.flatMap(({ attempts: [first] }) => first?.earlierEvaluations[0] ?? first ?? []);
  expect(after.passedFirstTime).toBe(firsts.filter(({ outcome }) => outcome === 'passed').length);
  expect(after.firstOutcome).toBe(before.firstOutcome);
  expect(after.conversations.map((one) => one.firstOutcome)).toEqual(
    before.conversations.map((one) => one.firstOutcome),
  );
}

/** Work that could give no verdict changes none, except that a check which now fails still fails its conversation. */
function expectVerdictsKept(act: Act, before: Report, after: Report): void {
  const isVoid = act.kind === 'retry' ? act.agent === 'down' : act.judge === 'down';
  for (const [index, then] of before.conversations.entries()) {
    const now = after.conversations[index]!;
    if (then.outcome === 'unresolved') continue;
    expect(now.outcome).not.toBe('unresolved');
    if (!isVoid || now.outcome === then.outcome) continue;
    expect(decidingAttempt(now)!.criteria).toContainEqual(expect.objectContaining({ id: 'word', outcome: 'failed' }));
    expect([act.kind.startsWith('rescore'), now.outcome]).toEqual([true, 'failed']);
  }
  const isStillStopped = before.stop && after.counts.unresolved;
  if ((after.stop && !isStillStopped) || (isVoid && after.outcome === 'passed'))
    expect(after.reworkFailure).toBeDefined();
  if (!act.cancels && act.agent !== 'down' && act.judge !== 'down') expect(after.reworkFailure).toBeUndefined();
}

function expectLaterWorkToBeTrue(act: Act, before: Report, after: Report): void {
  expectFirstVerdictsKept(before, after);
  if (act.kind === 'review') {
    expect([after.durationMs, after.spend]).toEqual([before.durationMs, before.spend]);
    return;
  }
  expectVerdictsKept(act, before, after);
  expect(after.conversations.map(reviewOf).map(actOf)).toEqual(before.conversations.map(reviewOf).map(actOf));
  if (act.kind === 'rescore' && !act.flag && !after.reworkFailure) expect(after.rescoredPlanId).toBeUndefined();
}

function playedIn(reports: Report[], scenarioId: string) {
  return reports.toReversed().flatMap(({ id: runId, conversations }) => {
    const own = conversations.find((one) => one.scenarioId === scenarioId);
    const attempt = own && decidingAttempt(own);
    const wasStopped = attempt?.endReason === 'interrupted' && attempt.fault?.kind === 'stopped';
    return attempt && !wasStopped ? { runId, accuracy: Number(own.outcome === 'passed') } : [];
  });
}

describe.each(MODES)('whatever is done after a run, %s', (mode) => {
  const standIn = useStandIn();
  const greenroom = useInstallation(mode);

  it(
    'its results stay true',
    async () => {
      const { client } = await greenroom.serve();
      let projects = 0;
      const holds = fc.asyncProperty(acts, fc.array(acts, { minLength: 4, maxLength: 8 }), async (first, later) => {
        const project = new Project(client, standIn, `Project ${++projects}`);
        await project.push();
        await project.perform({ ...first, kind: 'run' });
        let reports = await project.reports();
        for (const act of later) {
          const earlier = new Map(reports.map((report) => [report.id, report]));
          const isLaterWork = (await project.perform(act)) && LATER_WORK.has(act.kind);
          reports = await project.reports();
          for (const report of reports) {
            const before = earlier.get(report.id);
            if (before && isLaterWork && report === reports.at(-1)) expectLaterWorkToBeTrue(act, before, report);
            else if (before) expect(report).toEqual(before);
          }
          const played = SCENARIOS.map((scenarioId) => ({ scenarioId, results: playedIn(reports, scenarioId) }));
          expect(await project.trends()).toMatchObject(played);
        }
        for (const runId of project.runIds) {
          const replayed = await body(client.GET('/v1/runs/{runId}/replay', { params: { path: { runId } } }));
          expect(replayed.differences).toEqual([]);
        }
      });
      const examples: [Act, Act[]][] = [[CALM, EVERYTHING.map((act) => ({ ...CALM, ...act }))]];
      await fc.assert(holds, { seed: SEED, numRuns: 16, examples, endOnFailure: true });
    },
    TIMEOUT_MS,
  );
});
