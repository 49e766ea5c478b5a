import { setTimeout } from 'node:timers/promises';
import { describe, expect, it } from '@jest/globals';
import type { Report } from '@greenroom/contracts';
import { MODES, useInstallation, useStandIn } from '@greenroom/testing';
import {
  attemptsOf,
  callTool,
  saying,
  scripted,
  sendJson,
  suiteOf,
  useServers,
  type Told,
} from './fixtures/serving.ts';

const criteria = [{ neverCalled: 'refund' }, { says: 'shipped' }];
const toolResponses = { look_up: [{ returns: 'shipped' }] };

/** Like many agents, it gives up on a slow call and carries on. */
const tryTool = (told: Told, name: string) =>
  Promise.race([callTool(told, name, {}).then((answer) => answer.text()), setTimeout(500, 'slow')]).catch(() => 'down');

describe.each([1, 2])('an outage of the tool endpoint, with %i gateways', (gateways) => {
  const greenroom = useInstallation('cluster', { replicas: { gateway: gateways }, env: { GREENROOM_LEASE: '2s' } });
  const serve = useServers();

  it.each([
    ['a gateway', () => greenroom.service('gateway')],
    ['NATS', () => greenroom.cluster.servers.nats],
  ])("is Greenroom's own, and starts a new attempt: %s", async (name, daemon) => {
    const sessions = new Set<string>();
    const [arrived, down, tried, up] = Array.from({ length: 4 }, () => Promise.withResolvers<void>());
    let tries = 0;
    const url = await serve(async (_, response, body) => {
      const told = JSON.parse(body) as Told;
      const isGuilty = told.message === 'guilty';
      // This call shows that the agent reaches the endpoint. It has no kit, and sends no count.
      const earlier = await tryTool(told, isGuilty ? 'look_up' : 'greet');
      const meetsOutage = sessions.add(told.sessionId).size <= 2;
      if (sessions.size === 2) arrived!.resolve();
      if (meetsOutage) await down!.promise;
      const later = await tryTool(told, isGuilty ? 'refund' : 'look_up');
      if (++tries === 2) tried!.resolve();
      if (meetsOutage) await up!.promise;
      sendJson(response, saying(`${earlier} ${later}`));
    });
    const scenarios = ['guilty', 'sound'].map((id) => scripted(id, [id], { criteria, toolResponses }));
    const file = greenroom.write('suite.json', suiteOf(name, { type: 'http', url, toolsMocked: true }, ...scenarios));
    const runId = (await greenroom.cli('run', file, '--detach')).stdout.trim();
    await arrived!.promise;
    await daemon().kill();
    down!.resolve();
    await tried!.promise;
    await daemon().start();
    up!.resolve();

    const { report } = await greenroom.reported<Report>('resume', runId);
    expect(report.conversations.map(({ outcome }) => outcome)).toEqual(['failed', 'passed']);
    expect(attemptsOf(report, 'sound')).toMatchObject([
      { outcome: 'unresolved', fault: { source: 'greenroom', kind: 'outage' } },
      { trigger: 'recovery', outcome: 'passed' },
    ]);
  });
});

describe.each(MODES)('a call that the tool endpoint cannot answer, %s', (mode) => {
  const standIn = useStandIn();
  const greenroom = useInstallation(mode);
  const serve = useServers();

  it.each([
    ['its response cannot be rendered', {}, { refund: [{ describe: 'A receipt' }] }],
    ['it is over the limit of rounds', { maxToolRounds: 1 }, {}],
  ])('is on record when %s', async (name, fields, responses) => {
    standIn.answer('customer', () => '');
    const url = await serve(async (_, response, body) => {
      for (const tool of ['look_up', 'refund']) await callTool(JSON.parse(body) as Told, tool, { id: 7 });
      sendJson(response, saying('shipped'));
    });
    const scenario = scripted('s', ['go'], { criteria, toolResponses: responses });
    const suite = suiteOf(name, { type: 'http', url, toolsMocked: true, ...fields }, scenario);
    const attempts = attemptsOf((await greenroom.run<Report>({ ...suite, models: standIn.models })).report);
    expect(attempts).toMatchObject([{ outcome: 'failed', endReason: 'interrupted' }]);
    expect(attempts[0]!.transcript.at(-1)!.call).toMatchObject({
      name: 'refund',
      input: { id: 7 },
      origin: 'unanswered',
    });
  });
});
