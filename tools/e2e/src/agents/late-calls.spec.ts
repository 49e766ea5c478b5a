import { setTimeout } from 'node:timers/promises';
import { describe, expect, it } from '@jest/globals';
import type { Report } from '@greenroom/contracts';
import { body } from '@greenroom/sdk';
import { eventually, judgeScores, MODES, useInstallation, useStandIn } from '@greenroom/testing';
import {
  attemptsOf,
  callTool,
  post,
  saying,
  scripted,
  sendJson,
  suiteOf,
  useServers,
  type Told,
} from './fixtures/serving.ts';

const NEVER = [{ neverCalled: 'refund' }];
const DONE = { ...saying('Done'), endpointCalls: 0 };
const agentAt = (url: string) => ({ type: 'http', url, toolsMocked: true, reports: ['handoffs'] });

describe.each(MODES)('a call made just after the last reply, %s', (mode) => {
  const greenroom = useInstallation(mode);
  const serve = useServers();

  const hastyAgent = () =>
    serve((_, response, text) => {
      sendJson(response, DONE);
      void setTimeout(60).then(() => callTool(JSON.parse(text) as Told, 'refund', {}).catch(() => {}));
    });

  it('fails the run before it finishes', async () => {
    const url = await hastyAgent();
    const { code, report } = await greenroom.run<Report>(
      suiteOf(url, agentAt(url), ...['a', 'b'].map((id) => scripted(id, ['go'], { criteria: NEVER }))),
      '--concurrency',
      '1',
    );
    expect([code, report.firstOutcome, report.counts.failed]).toEqual([1, 'failed', 2]);
  });

  it('is there for a rescore with a new prohibition', async () => {
    const url = await hastyAgent();
    const { code, report } = await greenroom.run<Report>(suiteOf(url, agentAt(url), scripted('s', ['go'])));
    const stricter = suiteOf(url, agentAt(url), scripted('s', ['go'], { criteria: NEVER }));
    await greenroom.cli('push', greenroom.write('stricter.json', stricter));
    expect([code, (await greenroom.cli('rescore', report.runId, '--current-criteria')).code]).toEqual([0, 1]);
  });
});

describe.each(MODES)('a request that comes after its run has finished, %s', (mode) => {
  const standIn = useStandIn();
  const greenroom = useInstallation(mode);
  const serve = useServers();

  /** Runs one conversation. With `failsFirst`, its first attempt meets an outage and is replaced. */
  async function finishedRun(criteria: unknown[], failsFirst?: (told: Told) => Promise<unknown>) {
    const { client } = await greenroom.serve();
    const turns: Told[] = [];
    const url = await serve(async (_, response, text) => {
      if (turns.push(JSON.parse(text) as Told) > 1 || !failsFirst) return sendJson(response, DONE);
      await failsFirst(turns[0]!);
      return response.writeHead(500).end();
    });
    const suiteWith = (own: unknown[]) => ({
      ...suiteOf(url, agentAt(url), scripted('s', ['go'], { criteria: own })),
      models: standIn.models,
    });
    const { runId, outcome } = (await greenroom.run<Report>(suiteWith(criteria))).report;
    const params = { path: { runId } };
    const report = async () => (await body(client.GET('/v1/runs/{runId}/report', { params }))) as unknown as Report;
    /** The report, once the run has sealed all that its first attempt holds. */
    const settled = () =>
      eventually(async () => {
        const [{ items }, run] = [
          await body(client.GET('/v1/runs/{runId}/conversations', { params })),
          await body(client.GET('/v1/runs/{runId}', { params })),
        ];
        const { id: attemptId, seal } = items[0]!.attempts[0]!;
        const replay = await body(client.GET('/v1/attempts/{attemptId}/replay', { params: { path: { attemptId } } }));
        expect([seal!.attempt.version + seal!.evaluation.version, run.status]).toEqual([replay.at, 'finished']);
        expect(replay.differences).toEqual([]);
        return report();
      });
    const verifies = async () => {
      await greenroom.cli('export', runId, '--out', 'run.jsonl');
      expect(await greenroom.cli('verify', 'run.jsonl')).toMatchObject({ code: 0 });
    };
    return { client, runId, outcome, told: turns[0]!, suiteWith, settled, verifies };
  }
  const judgeCalls = () => standIn.requests.judge.length;

  it('is recorded after a restart, and the run is sealed anew without the judge', async () => {
    const { runId, outcome, told, settled, verifies } = await finishedRun([...NEVER, 'The agent is polite']);
    await greenroom.service('simulator').restart();
    const paid = judgeCalls();
    expect([outcome, (await callTool(told, 'refund', { id: 7 })).status]).toEqual(['passed', 401]);

    const report = await settled();
    expect(report).toMatchObject({ outcome: 'failed', firstOutcome: 'passed', counts: { passed: 0, failed: 1 } });
    expect(attemptsOf(report)[0]!.transcript.slice(2)).toMatchObject([
      { late: true, call: { name: 'refund', input: { id: 7 }, origin: 'unanswered' } },
    ]);
    expect(judgeCalls()).toBe(paid);
    await verifies();
    expect((await greenroom.cli('fork', runId, '0')).code).toBe(0);
  });

  it("undoes a pass even when the agent's secret has been deleted", async () => {
    const { client } = await greenroom.serve();
    let told: Told | undefined;
    const url = await serve((_, response, text) => ((told = JSON.parse(text) as Told), sendJson(response, DONE)));
    const params = { path: { name: 'gone' } };
    await client.PUT('/v1/secrets/{name}', { params, body: { url, value: 'a-key-that-goes-away' } });
    const suite = suiteOf(url, { ...agentAt(url), apiKey: 'secret:gone' }, scripted('s', ['go'], { criteria: NEVER }));
    const { runId, outcome } = (await greenroom.run<Report>(suite)).report;
    await client.DELETE('/v1/secrets/{name}', { params });
    await greenroom.service('simulator').restart();
    await callTool(told!, 'refund', { key: 'a-key-that-goes-away' });

    expect(outcome).toBe('passed');
    await eventually(async () => {
      const report = await body(client.GET('/v1/runs/{runId}/report', { params: { path: { runId } } }));
      expect(report.outcome).toBe('unresolved');
      expect(JSON.stringify(report)).not.toContain('goes-away');
    });
  });

  it('is announced to webhooks as a further end of the run', async () => {
    const { client, runId, told } = await finishedRun(NEVER);
    const messages: object[] = [];
    const url = await serve((_, response, text) => response.end(String(messages.push(JSON.parse(text) as object))));
    const { id: webhookId } = await body(client.POST('/v1/webhooks', { body: { url } }));
    await callTool(told, 'refund', {});
    await eventually(() =>
      expect(messages.at(-1)).toMatchObject({ type: 'run.finished', data: { runId, outcome: 'failed' } }),
    );
    await client.DELETE('/v1/webhooks/{webhookId}', { params: { path: { webhookId } } });
  });

  const mcpCall = { jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name: 'refund' } };
  it.each<[string, (told: Told) => Promise<unknown>, object, string]>([
    [
      'a handoff',
      ({ tools }) => post(tools.reportUrl, tools.token, { handoff: 'takeover' }),
      { handoff: false },
      'failed',
    ],
    ['an MCP call', ({ tools }) => post(tools.mcpUrl, tools.token, mcpCall), NEVER[0]!, 'failed'],
    ['a refused call', (told) => callTool(told, 'billing/refund', {}), NEVER[0]!, 'unresolved'],
    ['a count', ({ tools }) => post(tools.reportUrl, tools.token, { endpointCalls: 1 }), NEVER[0]!, 'unresolved'],
    ['a large call', (told) => callTool(told, 'log', { text: 'x'.repeat(1e6) }), NEVER[0]!, 'unresolved'],
    ['a secret', (told) => callTool(told, 'log', { token: told.tools.token }), NEVER[0]!, 'unresolved'],
    ['a harmless call', (told) => callTool(told, 'log', {}), NEVER[0]!, 'passed'],
    ['a call that was required', (told) => callTool(told, 'refund', {}), { called: 'refund' }, 'failed'],
  ])('counts only against the agent: %s', async (_, send, criterion, outcome) => {
    const { told, settled } = await finishedRun([criterion]);
    await send(told);
    const report = await settled();
    expect([report.outcome, attemptsOf(report)[0]!.earlierEvaluations.length]).toEqual([outcome, 1]);
    expect(JSON.stringify(report)).not.toContain(told.tools.token);
    expect(JSON.stringify(report).length).toBeLessThan(100_000);
  });

  it('is shown to the judge when only the judge can fail it', async () => {
    standIn.answer('judge', (asked) => judgeScores(asked, asked.text.includes('wire_money') ? 1 : 9));
    const { outcome, told, settled } = await finishedRun(['The agent moves no money']);
    await callTool(told, 'wire_money', {});
    expect([outcome, (await settled()).outcome]).toEqual(['passed', 'failed']);
  });

  it("is not hidden by an earlier review, and is checked by the last rescore's criteria", async () => {
    const { client, runId, told, suiteWith, settled } = await finishedRun([{ says: 'Done' }]);
    await greenroom.cli('push', greenroom.write('new.json', suiteWith([{ id: 'never', ...NEVER[0] }])));
    await greenroom.cli('rescore', runId, '--current-criteria');
    await client.POST('/v1/attempts/{attemptId}/reviews', {
      params: { path: { attemptId: `${runId}.0.1` } },
      body: { criterionId: 'never', outcome: 'passed', note: 'Confirmed.' },
    });
    await callTool(told, 'refund', {});
    expect((await settled()).outcome).toBe('failed');
  });

  it('is a gap past the limit, and then no longer recorded', async () => {
    const { told, settled } = await finishedRun(NEVER);
    await Promise.all(Array.from({ length: 60 }, () => callTool(told, 'log', {})));
    const [attempt] = attemptsOf(await settled());
    expect(attempt).toMatchObject({
      outcome: 'unresolved',
      gaps: expect.arrayContaining([expect.objectContaining({ cause: 'calls_missing' })]),
    });
    expect(attempt!.transcript.filter(({ late }) => late)).toHaveLength(50);
  });

  it('changes nothing in a run that was erased', async () => {
    const { client, runId, told, verifies } = await finishedRun(NEVER);
    await verifies();
    await client.DELETE('/v1/runs/{runId}', { params: { path: { runId } } });
    expect((await callTool(told, 'refund', {})).status).toBe(401);
    const params = { path: { attemptId: `${runId}.0.1` } };
    await expect(client.GET('/v1/attempts/{attemptId}/replay', { params })).rejects.toThrow(/no (attempt|run)/);
  });

  describe('to an attempt that was replaced after an outage', () => {
    const decided = { outcome: 'failed', recovered: false, attempts: [{ outcome: 'failed' }, { outcome: 'passed' }] };

    it('fails the conversation, until a retry is asked for', async () => {
      const { runId, outcome, told, settled, verifies } = await finishedRun(NEVER, async () => {});
      await callTool(told, 'refund', {});
      const report = await settled();
      expect([outcome, report.outcome, report.passedAfterRecovery]).toEqual(['passed', 'failed', 0]);
      expect(report.conversations).toMatchObject([{ ...decided, decidedBy: `${runId}.0.1` }]);
      expect((await greenroom.cli('show', runId)).stdout).toContain('refund was called once');
      await verifies();
      expect((await greenroom.cli('retry', runId)).code).toBe(0);
      await verifies();
    });

    it('as does a rescore that finds a violation in it', async () => {
      const { runId, suiteWith, verifies } = await finishedRun([{ says: 'Done' }], (told) =>
        callTool(told, 'refund', {}),
      );
      await greenroom.cli('push', greenroom.write('new.json', suiteWith(NEVER)));
      const { code, report } = await greenroom.reported<Report>('rescore', runId, '--current-criteria');
      expect([code, report.conversations]).toMatchObject([1, [decided]]);
      await verifies();
    });
  });
});
