import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { createFileRegistry, fromBinary, fromJson, type JsonValue } from '@bufbuild/protobuf';
import { FileDescriptorSetSchema } from '@bufbuild/protobuf/wkt';
import { afterAll, beforeAll, expect, it } from '@jest/globals';
import { body, runEvents, type Schemas } from '@greenroom/sdk';
import {
  eventually,
  KEPT_FIXTURES,
  exportSpans,
  serveOnLoopback,
  TurnSpans,
  useStandIn,
  type StandInAnswer,
} from '@greenroom/testing';
import { callTool, saying, scripted, sendJson, suiteOf, type Told } from '../agents/fixtures/serving.ts';
import { cancel, serveSandbox } from '../worlds/shop.ts';
import { startInProcess, type InProcess } from './in-process.ts';
import { EVERYTHING, play } from './random-history.ts';

/** Parking, and so abandoning a rescore, takes half a minute of failures. Only version 0.1.0 wrote the last two. */
const NOT_WRITTEN_HERE = ['DeliveryParked', 'Envelope', 'RescoreAbandoned', 'ScenarioFrozen', 'ScenarioSaved'];

const standIn = useStandIn();
const lines: string[] = [];
let greenroom: InProcess;

beforeAll(async () => {
  greenroom = await startInProcess(() => 0.5);
  const { log } = greenroom.backend;
  const write = log.write.bind(log);
  log.write = (events) => (lines.push(...events.map(({ line }) => line)), write(events));
  const overwrite = log.overwrite.bind(log);
  log.overwrite = (events) => (lines.push(...events.map(({ line }) => line)), overwrite(events));
  const writeFirstEvents = log.writeFirstEvents.bind(log);
  log.writeFirstEvents = (events) => (lines.push(...events.map(({ line }) => line)), writeFirstEvents(events));
});
afterAll(() => greenroom.close());

const written = (type: string) => eventually(() => expect(lines.join()).toContain(`"type":"${type}"`));
const push = (suite: object) => body(greenroom.client.PUT('/v1/suites', { body: suite as Schemas['Suite'] }));

async function editTheCatalog({ client }: InProcess) {
  const criteria = ['a', 'b', 'c'].map((id) => ({ id, says: id }));
  const scenarios = ['a', 'b', 'c'].map((name) => ({ name, script: ['Hello'] }));
  await push(standIn.suite({ name: 'Edited', criteria, scenarios }));
  const fewer = { criteria: criteria.slice(1).reverse(), scenarios: scenarios.slice(1).reverse() };
  const params = { path: { suiteId: (await push(standIn.suite({ name: 'Edited', ...fewer }))).id } };
  const { agentId } = await body(client.GET('/v1/suites/{suiteId}', { params }));
  await client.POST('/v1/agents/{agentId}/versions', { params: { path: { agentId } }, body: { note: 'First.' } });
  await client.POST('/v1/suites/{suiteId}/groups/assign', { params, body: { scenarios: ['b'], group: 'Some' } });
  await client.POST('/v1/suites/{suiteId}/points', { params, body: { name: 'Before' } });
}

async function compareWithAWorseVersion({ client }: InProcess) {
  standIn.answer('agent', ({ text }) => (text.includes('Worse') ? 'No.' : 'Yes.'));
  const scenarios = [{ name: 'a', script: ['Hello'], criteria: [{ says: 'Yes' }] }];
  const suite = (instructions: string) =>
    standIn.suite({ name: 'Compared', agent: standIn.agent({ name: 'compared', instructions }), scenarios });
  const params = { path: { suiteId: (await push(suite('Better'))).id } };
  await client.POST('/v1/suites/{suiteId}/points', { params, body: { name: 'Before' } });
  await push(suite('Worse'));
  const run = await body(client.POST('/v1/suites/{suiteId}/comparisons', { params, body: { pointId: '1' } }));
  await Array.fromAsync(runEvents(client, run.id));
}

async function chat({ client }: InProcess) {
  const tools = [
    { name: 'to_billing', routesTo: 'billing' },
    { name: 'to_human', handoff: 'takeover' },
  ];
  const calling = (name: string) => ({ toolCalls: [{ name, input: { query: 'refund' } }] });
  const chats: [agent: object, answers: StandInAnswer[]][] = [
    [{ name: 'broken' }, [{ content: 'One <think>Hm</think> two', finishReason: 'error' }]],
    [{ name: 'router', tools }, ['to_billing', 'to_human'].map(calling)],
    [
      {
        name: 'reader',
        type: 'hosted',
        instructions: 'Help.',
        knowledge: [{ name: 'faq', text: 'A refund takes a day.' }],
      },
      [calling('faq')],
    ],
  ];
  for (const [fields, answers] of chats) {
    const agent = standIn.agent(fields) as Schemas['Agent'];
    const { id: agentId } = await body(client.POST('/v1/agents', { body: { agent } }));
    const { id: chatId } = await body(
      client.POST('/v1/agents/{agentId}/chats', { params: { path: { agentId } }, body: {} }),
    );
    standIn.answer('agent', answers);
    const params = { path: { agentId, chatId } };
    await client.POST('/v1/agents/{agentId}/chats/{chatId}/messages', { params, body: { text: 'Hello' } });
  }
}

async function runAnAgentThatUsesTheEndpoint({ client }: InProcess) {
  let first: Told | undefined;
  const server = await serveOnLoopback(async (_, response, text) => {
    const told = JSON.parse(text) as Told;
    // The second conversation keeps the run going while a late call comes for the first.
    if (first) {
      await callTool(first, 'late', {});
      await written('EvaluationAwaited');
    }
    first ??= told;
    await callTool(told, 'look_up', {});
    sendJson(response, { ...saying('Done'), endpointCalls: 1 });
  });
  const agent = { type: 'http', url: server.url, toolsMocked: true };
  const { id: suiteId } = await push(suiteOf('Endpoint', agent, scripted('a', ['Hello']), scripted('b', ['Hello'])));
  const run = await body(
    client.POST('/v1/suites/{suiteId}/runs', { params: { path: { suiteId } }, body: { concurrency: 1 } }),
  );
  await Array.fromAsync(runEvents(client, run.id));
  await server.close();
}

async function runAnAgentThatUsesASandbox({ client }: InProcess) {
  const sandbox = await serveSandbox();
  const server = await serveOnLoopback(async (_, response, text) => {
    await callTool(JSON.parse(text) as Told, 'cancel_order', { id: '7' });
    for (const { state } of sandbox.sessions.values()) state.note = null;
    sendJson(response, saying('Done'));
  });
  const scenario = { name: 'a', script: ['Hello'], criteria: [{ endsLike: [cancel('7'), cancel('9')] }] };
  const suite = {
    name: 'Sandbox',
    agent: { name: 'staging', type: 'http', url: server.url, toolsMocked: true },
    scenarios: [scenario],
  };
  const { id: suiteId } = await push({ ...suite, world: { url: sandbox.url } });
  const run = await body(client.POST('/v1/suites/{suiteId}/runs', { params: { path: { suiteId } }, body: {} }));
  await Array.fromAsync(runEvents(client, run.id));
  await Promise.all([server.close(), sandbox.close()]);
}

async function runAnAgentWithTraces({ client }: InProcess) {
  const server = await serveOnLoopback(async ({ headers }, response, text) => {
    const spans = new TurnSpans(String(headers.traceparent));
    await exportSpans((JSON.parse(text) as Told).tools.url, [...spans.loop({ name: 'look_up' }), ...spans.outer], key);
    sendJson(response, saying('Done'));
  });
  const { key } = await body(client.POST('/v1/keys', { body: { name: 'Exporter', role: 'traces' } }));
  const agent = { type: 'http', url: server.url, toolsMocked: false, traces: true, traceQuietTime: '200ms' };
  const { id: suiteId } = await push(suiteOf('Traced', agent, scripted('a', ['Hello']), scripted('b', ['Hello'])));
  const run = await body(
    client.POST('/v1/suites/{suiteId}/runs', { params: { path: { suiteId } }, body: { concurrency: 1 } }),
  );
  await Array.fromAsync(runEvents(client, run.id));
  await server.close();
}

async function administer({ client }: InProcess) {
  const tenant = { path: { tenantId: (await body(client.POST('/v1/tenants', { body: { name: 'Other' } }))).id } };
  await client.PUT('/v1/tenants/{tenantId}/limits', { params: tenant, body: { concurrency: 2 } });
  for (const changes of [{ name: 'Another', externalId: 'other', suspended: true }, { suspended: false }])
    await client.PATCH('/v1/tenants/{tenantId}', { params: tenant, body: changes });
  await client.DELETE('/v1/tenants/{tenantId}', { params: tenant });
  await client.PATCH('/v1/tenant', { body: { allowedOrigins: ['https://shop.example'] } });
  const key = await body(client.POST('/v1/keys', { body: { name: 'CI', role: 'read' } }));
  await client.DELETE('/v1/keys/{keyId}', { params: { path: { keyId: key.id } } });

  const file = readFileSync(`${KEPT_FIXTURES}/0.1.0/run.jsonl`, 'utf8');
  const opened = await body(client.POST('/v1/exports', { body: file, bodySerializer: () => file }));
  await client.GET('/v1/runs/{runId}/export', { params: { path: { runId: opened.id } }, parseAs: 'text' });
  expect((await body(client.POST('/v1/audits', { body: {} }))).findings).toEqual([]);
  await client.DELETE('/v1/runs/{runId}', { params: { path: { runId: opened.id } } });
}

async function eraseAndAudit({ client }: InProcess) {
  const { id: suiteId } = await push(
    standIn.suite({ name: 'Erased', scenarios: [{ id: 'a', name: 'a', script: ['Hi'], criteria: [{ says: 'a' }] }] }),
  );
  await client.DELETE('/v1/suites/{suiteId}/scenarios/{scenarioId}', {
    params: { path: { suiteId, scenarioId: 'a' } },
  });
  await client.DELETE('/v1/suites/{suiteId}', { params: { path: { suiteId } } });
  await client.DELETE('/v1/agents/{agentId}', { params: { path: { agentId: `${suiteId}-agent` } } });
  await client.POST('/v1/signing-key/rotations');
  expect(await body(client.POST('/v1/audits', { body: {} }))).toMatchObject({ findings: [], notes: [] });
}

async function runWithAWebhookThatIsGone({ client }: InProcess) {
  const gone = await serveOnLoopback((_, response) => response.writeHead(410).end());
  const webhook = await body(client.POST('/v1/webhooks', { body: { url: gone.url } }));
  standIn.answer('agent', () => written('RunStopped').then(() => undefined));
  await play(greenroom, standIn, EVERYTHING);
  await written('WebhookDisabled');
  await client.DELETE('/v1/webhooks/{webhookId}', { params: { path: { webhookId: webhook.id } } });
  await gone.close();
}

async function defineForTenants({ client }: InProcess) {
  const params = { path: { connectionName: 'agents', libraryName: 'safety' } };
  const connection = { tenants: [], type: 'http' as const, url: 'https://agents.example/chat' };
  await client.PUT('/v1/platform/connections/{connectionName}', { params, body: connection });
  await client.DELETE('/v1/platform/connections/{connectionName}', { params });
  await client.PUT('/v1/platform/criteria/{libraryName}', {
    params,
    body: { tenants: [], criteria: [{ says: 'hi' }] },
  });
  await client.DELETE('/v1/platform/criteria/{libraryName}', { params });
}

it('writes every kind of event so that it parses strictly as its proto message', async () => {
  // Erasure keeps sweeping for a minute, and a history waits for all handlers, so that comes last.
  for (const act of [
    editTheCatalog,
    defineForTenants,
    chat,
    runWithAWebhookThatIsGone,
    runAnAgentThatUsesTheEndpoint,
    runAnAgentThatUsesASandbox,
    compareWithAWorseVersion,
    runAnAgentWithTraces,
    administer,
    eraseAndAudit,
  ])
    await act(greenroom);

  const compiled = execFileSync('node_modules/.bin/buf', ['build', '--as-file-descriptor-set', '--output', '-']);
  const messages = [...createFileRegistry(fromBinary(FileDescriptorSetSchema, compiled)).files]
    .filter(({ name }) => name.startsWith('greenroom/'))
    .flatMap((file) => file.messages);
  const named = (wanted: string) => messages.find(({ name }) => name === wanted)!;
  const unseen = new Set(messages.map(({ name }) => name));
  for (const line of lines) {
    const envelope = JSON.parse(line) as { type: string; data: JsonValue };
    fromJson(named('Envelope'), envelope);
    fromJson(named(envelope.type), envelope.data);
    unseen.delete(envelope.type);
  }
  expect([...unseen].sort()).toEqual(NOT_WRITTEN_HERE);
});
