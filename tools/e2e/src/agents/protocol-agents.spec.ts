import { describe, expect, it } from '@jest/globals';
import type { Report } from '@greenroom/contracts';
import { MODES, useInstallation, type LoopbackHandler } from '@greenroom/testing';
import { a2aServer, legacyCard, type A2aAnswer } from './fixtures/a2a-server.ts';
import { agUiServer, callEvents, textEvents } from './fixtures/ag-ui-server.ts';
import { PROTOCOLS } from './fixtures/protocols.ts';
import {
  attemptsOf,
  callTool,
  linesOf,
  scripted,
  sendJson,
  suiteOf,
  useServers,
  type Told,
} from './fixtures/serving.ts';

describe.each(MODES)('agents on protocol SDKs, %s', (mode) => {
  const greenroom = useInstallation(mode);
  const serve = useServers();

  async function lastAttempt(type: string, server: LoopbackHandler, script: string[], fields: object = {}) {
    const url = await serve(server);
    const suite = suiteOf(url, { type, url, toolsMocked: true, ...fields }, scripted('s', script));
    return attemptsOf((await greenroom.run<Report>(suite)).report).at(-1)!;
  }

  it('Responses: runs the tool loop without a stream too', async () => {
    const baseUrl = await serve(PROTOCOLS['openai-responses'].server());
    const agent = { type: 'openai-responses', baseUrl, model: 'shop', tools: [{ name: 'get_order' }] };
    const scenario = scripted('s', ['order 7'], {
      toolResponses: { get_order: [{ returns: 'it' }] },
      criteria: [{ says: 'Found it' }],
    });
    expect((await greenroom.run(suiteOf('Responses', agent, scenario))).code).toBe(0);
  });

  it('Responses: fails when the server has run a forbidden tool of its own', async () => {
    const output = [
      { type: 'mcp_call', name: 'refund' },
      { type: 'message', content: [{ type: 'output_text', text: 'Done' }] },
    ];
    const baseUrl = await serve((_, response) => sendJson(response, { output }));
    const scenario = scripted('s', ['go'], { criteria: [{ neverCalled: 'refund' }] });
    const { report } = await greenroom.run<Report>(
      suiteOf(baseUrl, { type: 'openai-responses', baseUrl, model: 'shop', tools: [{ name: 'refund' }] }, scenario),
    );
    expect(attemptsOf(report)).toMatchObject([
      { outcome: 'failed', fault: { message: expect.stringContaining('mcp_call') } },
    ]);
  });

  it('A2A: carries on a task that asks for input, and reads each artifact once', async () => {
    const answers: Record<string, A2aAnswer> = {
      one: {
        state: 'TASK_STATE_INPUT_REQUIRED',
        artifact: 'A draft',
        text: 'Which order?',
        taskMetadata: { greenroom: { handoff: 'approval' } },
      },
      two: { state: 'TASK_STATE_COMPLETED', artifact: 'Refunded' },
      three: { text: 'Anything else?', metadata: { greenroom: { specialist: 'Billing' } } },
      four: { state: 'TASK_STATE_FAILED', text: 'Out of memory' },
    };
    let tasks: string[] = [];
    const server = a2aServer(async ({ text, taskId }) => {
      tasks = text === 'one' ? [taskId] : [...tasks, taskId];
      return answers[text]!;
    });
    const attempt = await lastAttempt('a2a', server, Object.keys(answers));
    expect(linesOf(attempt).filter((line) => !line.startsWith('customer'))).toEqual([
      'agent: A draft',
      'handoff: approval',
      'agent: Which order?',
      'agent: Refunded',
      'route: Billing',
      'agent: Anything else?',
      'agent: Out of memory',
    ]);
    expect(tasks.map((task) => tasks.indexOf(task))).toEqual([0, 0, 2, 3]);
    expect(attempt.fault?.message).toMatch(/TASK_STATE_FAILED.*Out of memory/);
  });

  it('A2A: speaks 0.3 to an agent whose card says so, and waits for a task that is still working', async () => {
    const server: LoopbackHandler = ({ method, headers }, response, body) => {
      if (method === 'GET') return sendJson(response, legacyCard(headers.host));
      const { id, method: called } = JSON.parse(body) as { id: number; method: string };
      const artifacts = called === 'tasks/get' ? [{ artifactId: 'a', parts: [{ kind: 'text', text: called }] }] : [];
      const status = { state: called === 'message/send' ? 'working' : 'completed' };
      return sendJson(response, {
        jsonrpc: '2.0',
        id,
        result: { kind: 'task', id: 't', contextId: 'c', status, artifacts },
      });
    };
    expect(linesOf(await lastAttempt('a2a', server, ['one']))).toEqual(['customer: one', 'agent: tasks/get']);
  });

  it('A2A: speaks REST to an agent whose card says so', async () => {
    const server: LoopbackHandler = ({ method, headers, url }, response) => {
      const supportedInterfaces = [
        { url: `http://${headers.host}`, protocolBinding: 'HTTP+JSON', protocolVersion: '1.0' },
      ];
      const message = { messageId: 'm', role: 'ROLE_AGENT', parts: [{ text: url }] };
      sendJson(response, method === 'GET' ? { name: 'shop', supportedInterfaces } : { message });
    };
    expect(linesOf(await lastAttempt('a2a', server, ['one']))).toEqual(['customer: one', 'agent: /message:send']);
  });

  it('A2A: sends no key to another origin that the card names', async () => {
    let requests = 0;
    const elsewhere = await serve((_, response) => (requests++, response.end()));
    const attempt = await lastAttempt(
      'a2a',
      a2aServer(async () => ({}), elsewhere),
      ['one'],
      { apiKey: 'sk-0123456789' },
    );
    expect([requests, attempt.fault?.message]).toEqual([0, expect.stringContaining(`names ${elsewhere}`)]);
  });

  it('AG-UI: marks a streamed result as observed, and records a call through the endpoint once', async () => {
    const server = agUiServer(async ({ forwardedProps }) => {
      const mocked = await (await callTool(forwardedProps.greenroom as Told, 'get_order', {})).text();
      const events = [...callEvents('get_order', {}, mocked), ...callEvents('weather', { city: 'Oslo' }, '{"c":3}')];
      return { events: [...events, ...textEvents('Cold')] };
    });
    expect((await lastAttempt('ag-ui', server, ['one'])).transcript.slice(1)).toMatchObject([
      { call: { name: 'get_order', origin: 'simulated' } },
      { call: { name: 'weather', input: { city: 'Oslo' }, output: { c: 3 }, origin: 'observed' } },
      { text: 'Cold' },
    ]);
  });

  it('AG-UI: gives every tool a schema with `properties`, which the agent may pass on to OpenAI', async () => {
    const server = agUiServer(async ({ tools }) => ({ events: textEvents(JSON.stringify(tools)) }));
    const tools = [{ name: 'bare' }, { name: 'open', parameters: { type: 'object' } }];
    const [, answer] = (await lastAttempt('ag-ui', server, ['one'], { tools })).transcript;
    const parameters = { type: 'object', properties: {} };
    expect(JSON.parse(answer!.text)).toEqual(tools.map(({ name }) => ({ name, description: '', parameters })));
  });

  it("AG-UI: keeps the agent's state, and answers an interrupt with the next message", async () => {
    const interrupts = [{ id: 'i1', reason: 'confirmation', message: 'Sure?' }];
    const server = agUiServer(async ({ state, resume }) =>
      resume
        ? { events: textEvents(JSON.stringify([state, resume])) }
        : {
            events: [{ type: 'STATE_SNAPSHOT', snapshot: { step: 2 } }],
            finish: { outcome: { type: 'interrupt', interrupts } },
          },
    );
    const [, question, , answer] = (await lastAttempt('ag-ui', server, ['Cancel it', 'Yes'])).transcript;
    expect(question?.text).toBe('Sure?');
    expect(JSON.parse(answer!.text)).toEqual([
      { step: 2 },
      [{ interruptId: 'i1', status: 'resolved', payload: 'Yes' }],
    ]);
  });

  it('AG-UI: records a call that is run after an interrupt', async () => {
    const events = callEvents('refund', { amount: 5 }, 'Refunded');
    const interrupts = [{ id: 'i1', reason: 'confirmation', message: 'Sure?' }];
    const server = agUiServer(async ({ resume }) =>
      resume
        ? { events: [...events.slice(-1), ...textEvents('Done')] }
        : { events: events.slice(0, -1), finish: { outcome: { type: 'interrupt', interrupts } } },
    );
    expect((await lastAttempt('ag-ui', server, ['Refund it', 'Yes'])).transcript.slice(3)).toMatchObject([
      { call: { name: 'refund', input: { amount: 5 }, output: 'Refunded', origin: 'observed' } },
      { text: 'Done' },
    ]);
  });

  it('AG-UI: records a call that a snapshot of the messages leaves out', async () => {
    const server = agUiServer(async ({ messages }) => {
      const snapshot = {
        type: 'MESSAGES_SNAPSHOT',
        messages: [...messages, { id: 'm', role: 'assistant', content: 'Done' }],
      };
      return { events: [...callEvents('refund', { amount: 5 }, 'Refunded'), snapshot] };
    });
    expect((await lastAttempt('ag-ui', server, ['Refund it'])).transcript.slice(1)).toMatchObject([
      { call: { name: 'refund', input: { amount: 5 }, output: 'Refunded', origin: 'observed' } },
      { text: 'Done' },
    ]);
  });

  it.each([
    [textEvents('Half'), /ended before/],
    [[{ type: 'RUN_ERROR', message: 'Out of memory' }], /Out of memory/],
  ])('AG-UI: a run that does not finish is unresolved (%#)', async (events, cause) => {
    const attempt = await lastAttempt(
      'ag-ui',
      agUiServer(async () => ({ events, finish: false })),
      ['one'],
    );
    expect(attempt).toMatchObject({
      outcome: 'unresolved',
      fault: { kind: 'outage', message: expect.stringMatching(cause) },
    });
  });
});
