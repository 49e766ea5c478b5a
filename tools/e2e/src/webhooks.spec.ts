import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { Webhook } from 'standardwebhooks';
import { EMPTY } from '@greenroom/backend';
import { openCluster } from '@greenroom/backend-cluster';
import { openEmbedded } from '@greenroom/backend-embedded';
import { newId, runStream, type NewEvent } from '@greenroom/contracts';
import { body, type Schemas } from '@greenroom/sdk';
import {
  eventually,
  LOOPBACK_ALLOWED,
  MODES,
  serveOnLoopback,
  TestTenant,
  useInstallation,
  useStandIn,
  type Installation,
  type LoopbackServer,
} from '@greenroom/testing';

const standIn = useStandIn();
const received: { path?: string; headers: Record<string, string>; text: string }[] = [];
let receiver: LoopbackServer;

// A path lists the statuses to answer with, in turn; after them, 200.
beforeAll(async () => {
  receiver = await serveOnLoopback(({ url: path = '', headers }, response, text) => {
    const status = path.split('/').slice(2)[received.filter((earlier) => earlier.path === path).length];
    received.push({ path, headers: headers as Record<string, string>, text });
    response.writeHead(Number(status ?? 200), { location: '/elsewhere' }).end();
  });
});
afterAll(() => receiver.close());

async function subscribe(greenroom: Installation, statuses: number[], topics?: Schemas['NewWebhook']['topics']) {
  const tenant = await TestTenant.create(greenroom);
  const path = ['', tenant.id, ...statuses].join('/');
  const { id, secret } = await body(tenant.client.POST('/v1/webhooks', { body: { url: receiver.url + path, topics } }));
  const params = { path: { webhookId: id } };
  return {
    tenant,
    params,
    messages: () => received.filter((message) => message.path === path),
    verified: ({ text, headers }: (typeof received)[number]) => new Webhook(secret).verify(text, headers),
    logged: (expected: Record<string, unknown>[]) =>
      eventually(async () => {
        const { items } = await body(tenant.client.GET('/v1/webhooks/{webhookId}/deliveries', { params }));
        expect(items).toMatchObject(expected);
        return items;
      }),
  };
}

/** The installation's stores, with commits that owe what those of 0.1.0 owed the gateway. */
function openAsFirstRelease(greenroom: Installation) {
  const subscriptions = { gateway: ['RunStarted', 'RunFinished', 'RunErased'] } as const;
  if (greenroom.mode === 'embedded')
    return openEmbedded({ dataDir: greenroom.path('.greenroom'), subscriptions, onFailure: console.error });
  const { mongodbUrl, natsUrl } = greenroom.cluster.servers;
  return openCluster({ mongodbUrl, natsUrl, subscriptions, leaseMs: 10_000, warn() {} });
}

describe.each(MODES)('webhooks, %s', (mode) => {
  const greenroom = useInstallation(mode, { env: LOOPBACK_ALLOWED, replicas: { gateway: 2, 'run-orchestrator': 2 } });
  const senders = () => new Set([0, 1].map((replica) => greenroom.service('run-orchestrator', replica)));

  it("are signed, sent once, and carry the run's labels and outcome", async () => {
    const hook = await subscribe(greenroom, [], ['run.started', 'run.finished']);
    const bystander = await subscribe(greenroom, []);
    const labels = { commit: 'abc123' };
    const { id: runId } = await hook.tenant.run(standIn.suite(), { labels });

    await hook.logged([
      { topic: 'run.finished', status: 'delivered' },
      { topic: 'run.started', status: 'delivered' },
    ]);
    const messages = hook.messages().map(hook.verified) as { type: string }[];
    expect(messages.toSorted((a, b) => b.type.localeCompare(a.type))).toMatchObject([
      { type: 'run.started', data: { tenantId: hook.tenant.id, runId, labels } },
      { type: 'run.finished', data: { runId, labels, outcome: 'passed', counts: { passed: 1 } } },
    ]);
    expect(() => bystander.verified(hook.messages()[0]!)).toThrow();
    expect(bystander.messages()).toEqual([]);
  });

  it("give a comparison's verdict, once, when its last round is over", async () => {
    const hook = await subscribe(greenroom, []);
    const { tenant } = hook;
    const suite = (instructions: string) =>
      standIn.suite({
        agent: standIn.agent({ instructions }),
        scenarios: [{ name: 'A', script: ['Hi'], criteria: [{ says: 'refund' }] }],
      });
    standIn.answer('agent', ({ text }) => (text.includes('Mended') ? 'A refund.' : 'No.'));
    const params = { path: { suiteId: await tenant.push(suite('Faulty')) } };
    await tenant.client.POST('/v1/suites/{suiteId}/points', { params, body: { name: 'Before' } });
    await tenant.push(suite('Mended'));
    await tenant.client.POST('/v1/suites/{suiteId}/comparisons', { params, body: { pointId: '1' } });

    await hook.logged([{ topic: 'run.finished', status: 'delivered' }]);
    const result = { kind: 'comparison', outcome: 'passed', verdict: 'improved', changes: { fixed: 1 } };
    expect(hook.messages().map(hook.verified)).toMatchObject([
      { data: { ...result, total: standIn.requests.agent.length } },
    ]);
  });

  it('are tried again after a redirect, with the same id and body, though their sender was killed', async () => {
    const hook = await subscribe(greenroom, [307]);
    await hook.tenant.run(standIn.suite());
    await hook.logged([{ tries: expect.arrayContaining([expect.objectContaining({ status: 307 })]) }]);
    await Promise.all([...senders()].map((sender) => sender.restart()));

    const [delivery] = await hook.logged([{ status: 'delivered', tries: [{ status: 307 }, { status: 200 }] }]);
    const [first, second] = hook.messages();
    expect([first?.headers['webhook-id'], second?.headers['webhook-id']]).toEqual([delivery?.id, delivery?.id]);
    expect(hook.verified(second!)).toEqual(hook.verified(first!));
    expect(received.map(({ path }) => path)).not.toContain('/elsewhere');
  });

  it('can be sent again on request, and stop for good at a 410', async () => {
    const { tenant, params, logged } = await subscribe(greenroom, [200, 410]);
    await tenant.run(standIn.suite());
    const [delivery] = await logged([{ status: 'delivered' }]);
    const path = { ...params.path, deliveryId: delivery!.id };
    await tenant.client.POST('/v1/webhooks/{webhookId}/deliveries/{deliveryId}/resend', { params: { path } });

    await logged([{ status: 'failed', tries: [{ status: 200 }, { status: 410 }] }]);
    expect((await body(tenant.client.GET('/v1/webhooks'))).items).toMatchObject([{ disabled: true }]);
    await tenant.client.DELETE('/v1/webhooks/{webhookId}', { params });
    expect((await body(tenant.client.GET('/v1/webhooks'))).items).toEqual([]);
  });

  it('are sent for events that 0.1.0 addressed to the gateway, even if the gateway is upgraded first', async () => {
    const hook = await subscribe(greenroom, [], ['run.started', 'run.finished']);
    const { id: played } = await hook.tenant.run(standIn.suite());
    await hook.logged([{ status: 'delivered' }, { status: 'delivered' }]);
    await Promise.all([...senders()].map((sender) => sender.kill('SIGTERM')));

    const runId = newId();
    const old = await openAsFirstRelease(greenroom);
    const events = await old.log.read(runStream(hook.tenant.id, played));
    const copies = events.map(({ type, data }) => ({ type, data }) as NewEvent);
    await old.log.append(runStream(hook.tenant.id, runId), EMPTY, copies, { actor: 'test', causation: 'test' });
    await old.close();
    await Promise.all([...senders()].map((sender) => sender.start()));

    await hook.logged([
      { runId, topic: 'run.finished', status: 'delivered' },
      { runId, topic: 'run.started', status: 'delivered' },
      { runId: played },
      { runId: played },
    ]);
    expect(hook.messages().map(hook.verified)).toHaveLength(4);
  });
});

describe("a tenant's webhook, by default", () => {
  const greenroom = useInstallation('embedded');

  it('does not reach a private address, and its log says why', async () => {
    const hook = await subscribe(greenroom, [], ['run.started']);
    await hook.tenant.start(await hook.tenant.push(standIn.suite()));
    await hook.logged([{ status: 'pending', tries: [{ error: expect.stringContaining('GREENROOM_ALLOWED_RANGES') }] }]);
    expect(hook.messages()).toEqual([]);
  });
});
