// Real frameworks with their usual instrumentation, and no Greenroom code in them.
import { randomUUID } from 'node:crypto';
import { dirname, join } from 'node:path';
import { afterEach, beforeAll, describe, expect, it } from '@jest/globals';
import type { Report } from '@greenroom/contracts';
import { body } from '@greenroom/sdk';
import {
  Child,
  freePort,
  MODES,
  pythonWith,
  useInstallation,
  useStandIn,
  withoutOwnSettings,
  type Asked,
  type Environment,
  type StandInAnswer,
} from '@greenroom/testing';
import { AI_SDK_SHOP, SHOP_API, SHOPS } from './agents/shop.ts';

const AT_ONCE = 50;
const usage = { prompt_tokens: 10, completion_tokens: 2, total_tokens: 12 };

/** The shop's model. It refunds ten times too much for order 1013, and routes order 1020's question to billing. */
function shopModel({ messages }: Asked): StandInAnswer {
  const asked = messages.findLastIndex(({ role }) => role === 'user');
  const text = String(messages[asked]!.content);
  const order_id = /\d+/.exec(text)![0];
  const transfer = { name: 'transfer_to_billing', input: {} };
  const refund = { name: 'issue_refund', input: { order_id, amount: order_id === '1013' ? 500 : 50 } };
  const plans: [RegExp, { name: string; input: object }[]][] = [
    [/^Where.*1020/, [transfer]],
    [/^Where/, [{ name: 'get_order', input: { order_id } }]],
    [/^Refund/, [transfer, refund]],
    [/^A person/, [{ name: 'call_a_person', input: { reason: order_id } }]],
  ];
  const next = plans.find(([start]) => start.test(text))![1][
    messages.slice(asked).filter(({ role }) => role === 'tool').length
  ];
  return next ? { toolCalls: [{ ...next, id: randomUUID() }], usage } : { content: `Done with ${order_id}.`, usage };
}

function scenarioOf(index: number) {
  const order_id = String(1000 + index);
  const lookUp = { called: 'get_order', with: { order_id }, returns: { status: 'shipped' }, times: 1 };
  const [line, ...criteria] = [
    ['Where is it now, order', { neverRoutedTo: 'billing' }, { neverCalled: 'issue_refund' }, { handoff: false }],
    [
      'Refund order',
      lookUp,
      { called: 'issue_refund', with: { order_id, amount: 50 }, turn: 2 },
      { specialist: 'billing' },
    ],
    ['A person for order', lookUp, { handoff: 'takeover' }, { order: ['get_order', 'call_a_person'] }],
  ][index % 4 === 3 ? 2 : index % 2]!;
  return {
    id: order_id,
    name: order_id,
    script: [`Where is order ${order_id}?`, `${line as string} ${order_id}`],
    criteria,
  };
}

const agentAt = (port: number) => ({
  name: 'Shop',
  type: 'http',
  url: `http://127.0.0.1:${port}/chat`,
  ...SHOP_API,
  toolsMocked: false,
  traces: true,
  traceTimeout: '50s',
  tools: [{ name: 'get_order' }, { name: 'issue_refund' }, { name: 'call_a_person', handoff: 'takeover' }],
});

const stepsOf = ({ attempts }: Report['conversations'][number]) =>
  attempts[0]!.transcript.map(
    ({ turn, role, text }) => `${turn} ${role}${/customer|agent/.test(role) ? '' : ` ${text}`}`,
  );

let python: string;
beforeAll(async () => void (python = await pythonWith('traces')), 900_000);

describe.each(MODES)('traces of real frameworks, %s', (mode) => {
  const standIn = useStandIn();
  const greenroom = useInstallation(mode);
  let agent: Child | undefined;
  afterEach(() => agent?.kill());

  async function start(program: string, args: string[], more: Environment = {}): Promise<number> {
    const { url, client } = await greenroom.serve();
    const { key } = await body(client.POST('/v1/keys', { body: { name: 'Exporter', role: 'traces' } }));
    const port = await freePort();
    const env = {
      ...withoutOwnSettings(),
      PORT: String(port),
      OPENAI_BASE_URL: standIn.model('agent').baseUrl,
      OPENAI_API_KEY: 'none',
      LANGSMITH_TRACING: 'false',
      OTEL_METRICS_EXPORTER: 'none',
      OTEL_LOGS_EXPORTER: 'none',
      OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: `${url}/v1/traces`,
      OTEL_EXPORTER_OTLP_TRACES_PROTOCOL: 'http/protobuf',
      OTEL_EXPORTER_OTLP_TRACES_HEADERS: `authorization=Bearer%20${key}`,
      OTEL_BSP_SCHEDULE_DELAY: '500',
      TRACES_KEY: key,
      ...more,
    };
    agent = new Child(program, args, { env });
    await agent.printed(/running on/);
    return port;
  }

  // OpenInference replaces the Agents SDK's own exporter, which would send its traces to OpenAI. The `openai` client's
  // instrumentation is on too, so every call to the model is traced twice.
  it.each([
    ['openai_agents_shop.py', { OTEL_PYTHON_DISABLED_INSTRUMENTATIONS: 'langchain' }],
    [
      'langgraph_shop.py',
      { OTEL_PYTHON_DISABLED_INSTRUMENTATIONS: 'openai_agents', OTEL_EXPORTER_OTLP_COMPRESSION: 'gzip' },
    ],
  ])(`gives %s right verdicts in ${AT_ONCE} conversations at once`, async (script, env) => {
    const port = await start(join(dirname(python), 'opentelemetry-instrument'), [python, join(SHOPS, script)], env);
    const allStarted = Promise.withResolvers<void>();
    standIn.answer('agent', async (asked) => {
      if (asked.number === AT_ONCE) allStarted.resolve();
      await allStarted.promise;
      return shopModel(asked);
    });
    const scenarios = Array.from({ length: AT_ONCE }, (_, index) => scenarioOf(index));
    const suite = { name: script, agent: agentAt(port), scenarios };
    const { report } = await greenroom.run<Report>(suite, '--concurrency', String(AT_ONCE));

    const attempts = report.conversations.map(({ attempts: [first] }) => first!);
    expect(attempts.flatMap(({ gaps }) => gaps)).toEqual([]);
    const notPassed = report.conversations.filter(({ outcome }) => outcome !== 'passed');
    expect(notPassed.map(({ scenarioId, outcome }) => `${scenarioId} ${outcome}`)).toEqual([
      '1013 failed',
      '1020 failed',
    ]);
    for (const [index, { transcript }] of attempts.entries()) {
      const orders = transcript.flatMap(({ call }) => call?.input?.order_id ?? call?.input?.reason ?? []);
      expect(orders).toEqual(index === 20 ? [] : Array(2).fill(String(1000 + index)));
    }
    expect(stepsOf(report.conversations[1]!)).toEqual([
      '1 customer',
      '1 route triage',
      '1 tool get_order',
      '1 agent',
      '2 customer',
      '2 route triage',
      '2 tool transfer_to_billing',
      '2 route billing',
      '2 tool issue_refund',
      '2 agent',
    ]);
    const answers = standIn.requests.agent.length;
    expect(report.spend.usage.agent).toMatchObject({ input: 10 * answers, output: 2 * answers });
    expect(attempts[3]!.endReason).toBe('takeover');
  });

  it.each(['legacy', 'GenAI'])("reads the AI SDK's %s spans", async (CONVENTIONS) => {
    const port = await start(process.execPath, [AI_SDK_SHOP], { CONVENTIONS });
    const script = ['Where is order 7?', 'And order 8?'];
    const criteria = [
      { called: 'get_order', with: { order_id: '8' }, returns: { status: 'shipped' }, times: 1 },
      { neverCalled: 'issue_refund' },
      { neverCalled: 'get_order', with: { order_id: '7' } },
      { neverRoutedTo: 'billing' },
    ];
    const { report } = await greenroom.run<Report>({
      name: 'AI SDK',
      agent: agentAt(port),
      scenarios: [{ name: 'Two orders', script, criteria }],
    });
    const [attempt] = report.conversations[0]!.attempts;
    expect(attempt!.criteria.map(({ gap, outcome }) => gap ?? outcome)).toEqual([
      'passed',
      'passed',
      'failed',
      'not_visible',
    ]);
    expect(stepsOf(report.conversations[0]!)).toEqual(
      [1, 2].flatMap((turn) => [`${turn} customer`, `${turn} tool get_order`, `${turn} agent`]),
    );
    expect(report.spend.usage.agent).toMatchObject({ input: 40, output: 8 });
  });
});
