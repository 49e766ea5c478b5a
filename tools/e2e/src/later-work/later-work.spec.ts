import { describe, expect, it } from '@jest/globals';
import { body, type Schemas } from '@greenroom/sdk';
import { eventually, judgeScores, MODES, serveOnLoopback, useInstallation, useStandIn } from '@greenroom/testing';

type Report = Schemas['Report'];

const NO_SUCH_MODEL = { status: 404, body: { error: { message: 'No such model.', code: 'model_not_found' } } };
const PRICE = { input: 1000, output: 1000 };

describe.each(MODES)('later work, %s', (mode) => {
  const standIn = useStandIn();
  const g = useInstallation(mode);
  const scenario = (name: string, criteria: unknown[] = [], group?: string) => ({
    name,
    group,
    script: [name],
    criteria,
  });
  const file = (name: string, scenarios: object[], fields: object = {}) =>
    g.write(
      `${name}.json`,
      standIn.suite({ name, criteria: [{ id: 'helps', text: 'The agent helps' }], scenarios, ...fields }),
    );
  const cli = (...args: string[]) => g.reported<Report>(...args);
  const outcomesOf = ({ conversations }: Report) => conversations.map(({ outcome }) => outcome);
  const judge = (name: string) => ['--judge', name, '--judge-url', standIn.model('judge').baseUrl];

  it('leaves the verdicts standing when a rescore fails, and says so', async () => {
    await g.serve();
    const { report: before } = await cli('run', file('Mistyped', [scenario('a'), scenario('b')]));
    standIn.answer('judge', ({ body: { model } }) => (model === 'typo' ? NO_SUCH_MODEL : undefined));
    const { code, stdout, report } = await cli('rescore', before.id, ...judge('typo'));
    expect([code, stdout]).toEqual([3, expect.stringContaining('The rescore failed.')]);
    expect(report).toMatchObject({ outcome: 'passed', counts: before.counts, judgeModel: 'judge' });
    expect(report.unevenlyJudged).toBeUndefined();
    expect(report.conversations[0]!.attempts).toMatchObject([
      { judgeModel: 'judge', rescoreFault: { source: 'judge' }, earlierEvaluations: [] },
    ]);
    expect((await g.cli('retry', before.id, '0')).code).toBe(0);

    await g.cli('push', file('Mistyped', [scenario('a', [{ says: 'sorry' }]), scenario('b')]));
    const stricter = await cli('rescore', before.id, '--current-criteria', ...judge('typo'));
    expect([stricter.code, outcomesOf(stricter.report)]).toEqual([1, ['failed', 'passed']]);
    expect(stricter.report).toMatchObject({ unevenlyJudged: true, earlierJudgeModels: ['judge'] });
    await g.cli('export', before.id, '--out', 'mistyped.jsonl');
    expect((await g.cli('verify', 'mistyped.jsonl')).code).toBe(0);
  });

  it('leaves a failure and a pass standing when a retry gives no verdict', async () => {
    const { report: before } = await cli('run', file('Down', [scenario('a'), scenario('b', [{ says: 'sorry' }])]));
    standIn.answer('agent', () => ({ status: 400, body: { error: { message: 'No.' } } }));
    const { code, stdout, report } = await cli('retry', before.id, '0', '1', '--threshold', '0.5');
    expect([code, outcomesOf(report)]).toEqual([3, ['passed', 'failed']]);
    expect(stdout).toContain('The retry failed.');
    expect(report).toMatchObject({ passedFirstTime: 1, passedAfterRecovery: 0 });
  });

  it('calls a run stopped, whatever is allowed, until all that was cut off or skipped has been played', async () => {
    await g.serve();
    const stalled = Promise.withResolvers<string>();
    standIn.answer('agent', ({ text }) => (text.includes('stalls') ? stalled.promise : 'Hello.'));
    const path = file('Cancelled', [scenario('a'), scenario('stalls'), scenario('c')]);
    const runId = (await g.cli('run', path, '--concurrency', '1', '--detach')).stdout.trim();
    await eventually(() => expect(standIn.requests.agent).toHaveLength(2));
    await g.cli('cancel', runId);
    stalled.resolve('Hello.');
    const after = async (command: string, ...indexes: string[]) => {
      const { code, report } = await cli(command, runId, ...indexes, '--allow-unresolved', '2');
      return [code, report.stop?.reason];
    };
    expect(await after('rescore')).toEqual([3, 'cancelled']);
    expect(await after('retry', '2')).toEqual([3, 'cancelled']);
    standIn.answer('judge', () => 'Not a verdict.');
    expect(await after('retry', '1')).toEqual([0, undefined]);
  });

  it('keeps first verdicts, the duration and the review as they were, and tells webhooks', async () => {
    const { client } = await g.serve();
    const messages: Schemas['WebhookMessage'][] = [];
    const receiver = await serveOnLoopback((_, response, text) => {
      messages.push(JSON.parse(text) as Schemas['WebhookMessage']);
      response.end();
    });
    const hook = await body(client.POST('/v1/webhooks', { body: { url: receiver.url, topics: ['run.finished'] } }));
    standIn.answer('judge', (asked) => judgeScores(asked, 2));
    const { report: before } = await cli('run', file('Reviewed', [scenario('a')]));
    await g.cli('review', before.id, '0', 'helps', 'passed', '--note', 'It did help.');
    const { report } = await cli('show', before.id, '--junit', 'reviewed.xml');
    expect(report).toMatchObject({ outcome: 'passed', passedFirstTime: 0, durationMs: before.durationMs });
    expect(g.read('reviewed.xml')).toContain(`errors="0" time="${before.durationMs / 1000}"`);
    await eventually(() =>
      expect(messages.find(({ data }) => data.version === report.version)?.data).toMatchObject({
        outcome: 'passed',
        beforeReviews: { outcome: 'failed', counts: { passed: 0, failed: 1 } },
      }),
    );
    await client.DELETE('/v1/webhooks/{webhookId}', { params: { path: { webhookId: hook.id } } });
    await receiver.close();

    standIn.answer('judge', []);
    await g.cli('rescore', before.id);
    expect((await g.cli('show', before.id, '0')).stdout).toMatch(/Changed from failed to passed by .*: It did help\./);
  });

  it('rescores by real changes only, past archived scenarios, and blocks no other retry', async () => {
    const failing = [{ id: 'word', says: 'sorry' }];
    const { report: before } = await cli(
      'run',
      file(
        'Edited',
        ['a', 'b', 'c'].map((name) => scenario(name, failing)),
      ),
    );
    const reworded = { ...scenario('b', failing, 'Moved'), script: ['Something else'] };
    await g.cli('push', file('Edited', [scenario('a', failing), reworded]));
    const { report: same } = await cli('rescore', before.id, '--current-criteria');
    expect([same.rescoredPlanId, same.notices]).toEqual([undefined, []]);

    const path = file('Edited', [scenario('a', [{ id: 'word', says: 'regret' }]), reworded]);
    await g.cli('push', path);
    expect((await cli('rescore', before.id, '1', '--current-criteria')).report.notices).toEqual([]);
    expect((await cli('rescore', before.id, '--current-criteria')).report.rescoredPlanId).toBeDefined();
    standIn.answer('agent', () => 'I am sorry.');
    expect(outcomesOf((await cli('retry', before.id)).report)).toEqual(['failed', 'passed', 'passed']);
    expect(await g.cli('retry', before.id, '0')).toMatchObject({ code: 2, stderr: expect.stringContaining('new run') });
  });

  it("refuses today's checks when they name a tool that the run's agent did not have", async () => {
    const withTool = (name: string) =>
      file('Renamed', [scenario('a', [{ neverCalled: name }])], { agent: { tools: [{ name }] } });
    const { report } = await cli('run', withTool('refund'));
    await g.cli('push', withTool('pay_back'));
    const refused = await g.cli('rescore', report.id, '--current-criteria');
    expect(refused).toMatchObject({ code: 2, stderr: expect.stringContaining('the agent that this run tested') });
  });

  it('narrows a selection to what did not pass, of which some may be archived', async () => {
    const failing = [{ says: 'sorry' }];
    const kept = [
      scenario('a', failing, 'X'),
      scenario('b', [], 'X'),
      scenario('c', failing, 'Y'),
      scenario('d', [], 'Z'),
    ];
    await cli('run', file('Selected', [...kept, scenario('gone', failing, 'X')]));
    const path = file('Selected', kept);
    const none = await g.cli('run', path, '--last-failed', '--group', 'Z');
    expect(none).toMatchObject({ code: 2, stderr: expect.stringContaining('in this selection') });
    const played = async (...flags: string[]) =>
      (await cli('run', path, ...flags)).report.conversations.map(({ scenarioId }) => scenarioId);
    expect(await played('--last-failed', '--group', 'X')).toEqual(['a']);
    expect(await played('--scenario', 'c', '--group', 'Z')).toEqual(['c', 'd']);
  });

  it('prices each evaluation by its own judge', async () => {
    const models = { judge: { ...standIn.model('judge'), price: PRICE } };
    const { report } = await cli('run', file('Priced', [scenario('a')], { models, agent: { price: PRICE } }));
    const again = await cli('rescore', report.id, ...judge('judge'));
    expect(again.report.spend.cost).toBeGreaterThan(report.spend.cost!);
    const other = await cli('rescore', report.id, ...judge('unpriced'));
    expect([other.report.spend.cost, other.stdout]).toEqual([undefined, expect.stringContaining('Cost: unknown.')]);
  });

  it('keeps to a budget when the server reports no usage, and leaves the rest out of the trends', async () => {
    const { client } = await g.serve();
    const choices = [{ message: { role: 'assistant', content: 'Hello.' }, finish_reason: 'stop' }];
    standIn.answer('agent', () => ({ status: 200, body: { choices } }));
    const path = file('Unmetered', [scenario('a'), scenario('b')], {
      criteria: [{ says: 'Hello' }],
      agent: { price: PRICE },
    });
    const { code, stdout, report } = await cli('run', path, '--max-tokens', '5', '--concurrency', '1');
    expect([code, report.stop?.reason, report.spend.usage.agent?.estimated]).toEqual([3, 'budget', true]);
    expect(stdout).toMatch(/estimated, since its server reported no usage.*Cost: about \$0\.0[1-9]/);
    const request = { params: { path: { suiteId: report.suiteId } }, body: { scenarios: ['a', 'b'] } };
    const { items } = await body(client.POST('/v1/suites/{suiteId}/trends', request));
    expect(items).toMatchObject([{ results: [{ accuracy: 1 }] }, { results: [] }]);
  });

  it('keeps to a budget in dollars with no price for an agent that uses no tokens', async () => {
    const service = await serveOnLoopback((_, response) => {
      response.setHeader('content-type', 'application/json');
      response.end(JSON.stringify({ messages: [{ text: 'Hello.' }] }));
    });
    const agent = { name: 'service', type: 'http', url: service.url, toolsMocked: false };
    const models = { judge: { ...standIn.model('judge'), price: PRICE } };
    const criteria = ['The agent helps'];
    const path = g.write('service.json', {
      name: 'Service',
      agent,
      models,
      criteria,
      scenarios: [scenario('a'), scenario('b')],
    });
    const ample = await cli('run', path, '--max-cost', '1000', '--concurrency', '1');
    expect([ample.code, ample.stdout]).toEqual([0, expect.stringContaining('Cost: unknown, but at least $')]);
    const tight = await cli('run', path, '--max-cost', '0.0001', '--concurrency', '1');
    expect(tight.report.stop?.message).toContain('spent its budget');
    await service.close();
  });
});
