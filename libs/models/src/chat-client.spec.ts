import { afterAll, describe, expect, it } from '@jest/globals';
import { HttpClient } from '@greenroom/outbound';
import { freePort, useStandIn, type RawAnswer } from '@greenroom/testing';
import { ChatClient } from './chat-client.ts';
import type { Call, ChatMessage, ChatTarget } from './chat.ts';
import { Pacer } from './pacer.ts';
import { REDACTION_MARK } from './redactor.ts';

const standIn = useStandIn();
const http = new HttpClient();
afterAll(() => http.close());

const messages: ChatMessage[] = [{ role: 'user', content: 'Hi' }];
const complete = (target: Partial<ChatTarget> = {}, call: Partial<Call> = {}) =>
  new ChatClient({ ...standIn.model('agent'), ...target }, http, new Pacer()).complete(
    { messages },
    { role: 'agent', ...call },
  );
const failing = (status: number, error: object, headers = {}): RawAnswer => ({ status, headers, body: { error } });
const events = (...data: unknown[]) => data.map((each) => `data: ${JSON.stringify(each)}\n\n`).join('');

describe('the request', () => {
  it('holds only the model and the messages', async () => {
    await complete();
    expect(standIn.requests.agent[0]?.body).toEqual({ model: 'agent', messages });
    expect(standIn.requests.agent[0]?.headers.authorization).toBeUndefined();
  });

  it("takes Azure's query and header, and parameters that cannot replace the model", async () => {
    const baseUrl = `${standIn.model('agent').baseUrl}/?api-version=2024-10-21`;
    await complete({ baseUrl, headers: { 'API-Key': 'k' }, parameters: { temperature: 0, model: 'dearer' } });
    expect(standIn.requests.agent).toMatchObject([
      {
        path: '/agent/v1/chat/completions?api-version=2024-10-21',
        headers: { 'api-key': 'k' },
        body: { model: 'agent', temperature: 0 },
      },
    ]);
  });
});

describe.each([false, true])('the answer, streamed: %s', (stream) => {
  it('keeps text, parallel calls and unknown fields, and is metered with its retries', async () => {
    const extra_content = { google: { thought_signature: 'opaque' } };
    const toolCalls = [{ name: 'a', input: { id: 'a long order id' }, extra_content }, { name: 'b' }];
    const usage = { prompt_tokens: 7, completion_tokens: 3 };
    standIn.answer('agent', [{ status: 503 }, { content: 'One moment 👟', toolCalls, fields: { trace: [1] }, usage }]);
    const meter = { calls: 0, input: 0, output: 0 };
    const answer = await complete({ stream }, { meter });
    expect(answer).toMatchObject({ text: 'One moment 👟', finishReason: 'tool_calls' });
    expect(answer.message).toEqual({
      role: 'assistant',
      content: 'One moment 👟',
      trace: [1],
      tool_calls: [
        {
          id: 'call_2_0',
          type: 'function',
          function: { name: 'a', arguments: '{"id":"a long order id"}' },
          extra_content,
        },
        { id: 'call_2_1', type: 'function', function: { name: 'b', arguments: '{}' } },
      ],
    });
    expect(meter).toEqual({ calls: 2, input: 7, output: 3 });
  });

  it('holds no key, even one split over chunks', async () => {
    standIn.answer('agent', ({ headers }) => `You sent ${headers.authorization} and ${String(headers['x-team-key'])}.`);
    const answer = await complete({ stream, apiKey: 'sk-0123456789', headers: { 'x-team-key': 'team-secret' } });
    expect(answer.text).toBe(`You sent Bearer ${REDACTION_MARK} and ${REDACTION_MARK}.`);
  });
});

describe('a stream', () => {
  const choice = (delta: object, finish_reason?: string) => ({ choices: [{ delta, finish_reason }] });

  it('is read with CRLF, comments and no space after the colon, and asked again when it is cut', async () => {
    const whole = events(choice({ content: 'Hel' }), choice({ content: 'lo' }, 'stop'));
    standIn.answer('agent', [
      { status: 200, body: events(choice({ content: 'Hel' })) },
      { status: 200, body: whole.slice(0, 70) },
      { status: 200, body: events(choice({ content: 'Hel' }), { error: { message: 'Overloaded' } }) },
      { status: 200, body: `: ping\n\n${whole}`.replaceAll('data: ', 'data:').replaceAll('\n', '\r\n') },
    ]);
    expect((await complete({ stream: true })).text).toBe('Hello');
  });

  it('keeps apart tool calls that come with no index', async () => {
    const call = (id: string) => choice({ tool_calls: [{ id, function: { name: id, arguments: '{}' } }] });
    standIn.answer('agent', [{ status: 200, body: events(call('a'), call('b'), choice({}, 'stop')) }]);
    expect((await complete({ stream: true })).message.tool_calls).toMatchObject([{ id: 'a' }, { id: 'b' }]);
  });
});

describe('faults', () => {
  const fatal = { kind: 'rejected', stopsRun: true };

  it.each<[string, RawAnswer, object]>([
    ['a bad key', failing(401, { message: 'Incorrect API key' }), fatal],
    ["Gemini's bad key", { status: 400, body: [{ error: { message: 'API key not valid.' } }] }, fatal],
    ['a spent quota', failing(429, { code: 'insufficient_quota' }, { 'retry-after': '1' }), fatal],
    ['a spent quota, late', failing(200, { code: 402 }), fatal],
    ['an unknown model', failing(404, { message: 'No such model' }), fatal],
    ['a wait of an hour', failing(429, {}, { 'retry-after': '3600' }), { kind: 'outage', stopsRun: true }],
    ['a prompt that is too long', failing(400, { message: 'Context length exceeded' }), { kind: 'rejected' }],
    ['a page', { status: 200, body: '<html>' }, { kind: 'misbehaviour' }],
    ['no choices', { status: 200, body: 'null' }, { kind: 'misbehaviour' }],
    [
      'a nameless call',
      { status: 200, body: { choices: [{ message: { tool_calls: [null] } }] } },
      { kind: 'misbehaviour' },
    ],
    [
      'endless nesting',
      { status: 200, body: `{"choices":[{"message":{"x":${'['.repeat(1e5)}${']'.repeat(1e5)}}}]}` },
      { kind: 'misbehaviour' },
    ],
  ])('do not retry %s', async (_, answer, expected) => {
    standIn.answer('agent', () => answer);
    const { fault } = await complete({ apiKey: 'sk-0123456789' }).catch((error) => error);
    expect(fault).toEqual({ source: 'agent', message: expect.any(String), ...expected });
    expect(standIn.requests.agent).toHaveLength(1);
  });

  it("include a judge's answer that is too long to keep", async () => {
    standIn.answer('agent', ['x'.repeat(1_000_001)]);
    await expect(complete({}, { role: 'judge' })).rejects.toMatchObject({ fault: { kind: 'misbehaviour' } });
  });

  it('name the cause without the key that the server echoed', async () => {
    standIn.answer('agent', ({ headers }) => failing(401, { message: `Bad ${headers.authorization}` }));
    await expect(complete({ apiKey: 'sk-0123456789' })).rejects.toThrow(
      'The call to the agent failed: HTTP 401: "Bad Bearer [redacted]". Check the key and its quota.',
    );
  });

  it("wait out Gemini's per-minute quota for as long as it asks", async () => {
    const error = { message: 'You exceeded your current quota', details: [{ retryDelay: '0.3s' }] };
    standIn.answer('agent', [failing(429, error)]);
    await complete();
    const [first, second] = standIn.requests.agent;
    expect(second!.at - first!.at).toBeGreaterThanOrEqual(300);
  });

  it('give up on a dead address, and on a server that never answers', async () => {
    standIn.answer('agent', () => new Promise(() => {}));
    await expect(complete({ timeout: '20ms' })).rejects.toThrow(/failed 3 times: .* within 0.02 s/);
    await expect(complete({ baseUrl: `http://127.0.0.1:${await freePort()}` })).rejects.toMatchObject({
      fault: { kind: 'outage', message: expect.stringContaining('failed 9 times') },
    });
  });

  it('end a wait when the run is stopped', async () => {
    standIn.answer('agent', [failing(429, {}, { 'retry-after': '80' })]);
    await expect(complete({}, { signal: AbortSignal.timeout(100) })).rejects.toMatchObject({
      fault: { kind: 'stopped' },
    });
  });
});
