import { afterAll, describe, expect, it } from '@jest/globals';
import { ChatClient, REDACTION_MARK, Pacer, type SentRequest } from '@greenroom/models';
import { HttpClient } from '@greenroom/outbound';
import { PROVIDERS, useStandIn } from '@greenroom/testing';
import type { AttemptEvent } from './connector.ts';
import { responsesReply } from './responses.ts';

const standIn = useStandIn();
const http = new HttpClient();
afterAll(() => http.close());

const KEY = 'sk-0123456789';
const history = [{ type: 'CustomerSpoke', data: { turn: 1, text: 'Hi' } }] as AttemptEvent[];

function exchangeWith(stream: boolean) {
  const target = { ...standIn.model('agent'), apiKey: KEY, stream };
  const meter = { calls: 0, input: 0, output: 0 };
  const sent: SentRequest[] = [];
  const { signal } = new AbortController();
  const onRequest = (request: SentRequest) => sent.push(request);
  const reply = responsesReply(
    new ChatClient(target, http, new Pacer()),
    target,
    { tools: [{ name: 'ping', parameters: { type: 'object' } }] },
    { sessionId: 's', channel: 'chat', history, meter, signal, onRequest },
  );
  return { reply, meter, sent };
}

describe.each([false, true])('the Responses API, streamed: %s', (stream) => {
  it('reports and meters each request, and returns no key', async () => {
    const usage = { prompt_tokens: 7, completion_tokens: 3 };
    standIn.imitate(PROVIDERS.openai).answer('agent', [{ status: 503 }, { content: `I got ${KEY}`, usage }]);
    const { reply, meter, sent } = exchangeWith(stream);
    expect((await reply).acts).toEqual([{ kind: 'say', text: `I got ${REDACTION_MARK}` }]);
    expect(JSON.stringify(await reply)).not.toContain(KEY);
    expect(meter).toEqual({ calls: 2, input: 7, output: 3 });
    const body = standIn.requests.agent[0]?.text;
    expect(sent).toEqual([
      { role: 'agent', body, status: 503, requestId: 'req-agent-1' },
      { role: 'agent', body, status: 200, requestId: 'req-agent-2', model: 'agent-2026-01-01' },
    ]);
  });

  it.each([
    ['insufficient_quota', true],
    ['context_length_exceeded', undefined],
  ])('does not repeat a response that failed with %s', async (code, stopsRun) => {
    const response = { status: 'failed', error: { code, message: 'No' } };
    const event = `data: ${JSON.stringify({ type: 'response.failed', response })}\n\n`;
    const streamed = { headers: { 'content-type': 'text/event-stream' }, body: event };
    standIn.answer('agent', [{ status: 200, ...(stream ? streamed : { body: response }) }]);
    const { fault } = await exchangeWith(stream).reply.catch((error) => error);
    expect([fault.kind, fault.stopsRun]).toEqual(['rejected', stopsRun]);
  });
});
