import { afterEach, beforeEach, describe, expect, it, jest } from '@jest/globals';
import { OPERATOR_TENANT } from '@greenroom/contracts';
import type { Model } from '@greenroom/definitions';
import { Outbound } from '@greenroom/outbound';
import type { PlatformConnections } from '@greenroom/platform';
import type { Secrets } from '@greenroom/secrets';
import { readSettings } from '@greenroom/settings';
import { useStandIn } from '@greenroom/testing';
import type { ChatClient } from './chat-client.ts';
import { ModelClients } from './model-clients.ts';

const standIn = useStandIn();
const reveal = jest.fn(async (tenant: string, reference: string) => `${tenant} ${reference}`);
let outbound: Outbound;
let clients: ModelClients;
let baseUrl: string;

beforeEach(() => {
  ({ baseUrl } = standIn.model('judge'));
  const settings = readSettings({ OPENAI_BASE_URL: baseUrl, OPENAI_API_KEY: 'operator-key', GREENROOM_MODEL: 'small' });
  outbound = new Outbound(settings);
  clients = new ModelClients(outbound, { reveal } as unknown as Secrets, settings, {} as PlatformConnections);
});
afterEach(() => outbound.onApplicationShutdown());

async function keySentBy(client: Promise<ChatClient>) {
  await (await client).complete({ messages: [{ role: 'user', content: 'Hi' }] }, { role: 'judge' });
  return Object.values(standIn.requests)
    .flat()
    .sort((a, b) => a.at - b.at)
    .at(-1)?.headers.authorization;
}

describe("the operator's key", () => {
  it("goes to the operator's address, for any of the operator's models and a tenant's offered one", async () => {
    expect(await keySentBy(clients.forModel(OPERATOR_TENANT, { model: 'large' }))).toBe('Bearer operator-key');
    expect(await keySentBy(clients.forModel('acme', { model: 'small' }))).toBe('Bearer operator-key');
    expect(await keySentBy(clients.forModel('acme', { model: 'small', baseUrl: `${baseUrl}/` }))).toBe(
      'Bearer operator-key',
    );
  });

  it('goes to no other address, and to no agent', async () => {
    expect(await keySentBy(clients.forModel(OPERATOR_TENANT, standIn.model('customer')))).toBeUndefined();
    expect(await keySentBy(clients.forAgent(OPERATOR_TENANT, { model: 'small', baseUrl }))).toBeUndefined();
  });

  it.each<Model>([{ model: 'large' }, { model: 'small', headers: { host: 'secret:host' } }])(
    'is not lent to a tenant for %j',
    (model) => expect(clients.forModel('acme', model)).rejects.toMatchObject({ fault: { stopsRun: true } }),
  );
});

it("keeps a tenant with a key of its own from the operator's private address", async () => {
  const client = clients.forModel('acme', { model: 'large', apiKey: 'secret:own' });
  await expect(keySentBy(client)).rejects.toThrow('not a public address');
});

it('reveals a key once, and never shares a client between tenants', async () => {
  reveal.mockClear();
  const model = { model: 'large', baseUrl, apiKey: 'secret:own' };
  const client = clients.forModel(OPERATOR_TENANT, model);
  expect(await keySentBy(clients.forModel(OPERATOR_TENANT, model))).toBe('Bearer operator secret:own');
  expect(reveal).toHaveBeenCalledTimes(1);
  expect(await clients.forModel('acme', model)).not.toBe(await client);
});
