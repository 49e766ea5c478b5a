import { describe, expect, it } from '@jest/globals';
import { createUIMessageStream, pipeUIMessageStreamToResponse, tool, type UIMessage, type UIMessageChunk } from 'ai';
import { z } from 'zod';
import type { Report } from '@greenroom/contracts';
import { MODES, useInstallation, type LoopbackHandler } from '@greenroom/testing';
import { aiSdkRoute, calls, finishes, says, thinks, toldIn, type Prompt } from './fixtures/ai-sdk-route.ts';
import { attemptsOf, callTool, linesOf, scripted, sendStream, suiteOf, useServers } from './fixtures/serving.ts';

const inputSchema = z.object({ id: z.string() });

function shopModel(prompt: Prompt) {
  const { heard, results } = toldIn(prompt);
  const message = heard.at(-1)!;
  if (results.length) return says(`Got ${results.join(' and ')}`);
  if (message === 'recap') return says(JSON.stringify(prompt.map(({ role, content }) => [role, content.length])));
  if (message === 'bad input') return calls('get_order', { id: 7 });
  if (message === 'long') return [...says('It is approved, but only'), finishes('length')];
  if (message === 'filtered') return [...says('Well'), finishes('content-filter')];
  if (message === 'error') return [...says('Have a voucher'), { type: 'error', error: 'Overloaded' } as const];
  if (!message.startsWith('use ')) return says(`You said ${message}`);
  // Each call has the same id in every turn, as with some providers.
  const asked = message.split(' ').slice(1);
  return [...thinks('No voucher.'), ...says('One moment.'), ...asked.flatMap((name) => calls(name, { id: '7' }, name))];
}

const shop = aiSdkRoute(({ told }) => ({
  answer: shopModel,
  tools: {
    get_order: tool({ inputSchema, execute: ({ id }) => ({ id, status: 'sent' }) }),
    broken: tool({ inputSchema, execute: (): Promise<string> => Promise.reject(new Error('No database')) }),
    mocked: tool({ inputSchema, execute: async (input) => (await callTool(told, 'mocked', input)).text() }),
    refund: tool({ inputSchema, needsApproval: true, execute: () => ({ ok: true }) }),
    locate: tool({ inputSchema, outputSchema: z.string() }),
  },
}));

/** A route that writes its own chunks. */
const writing =
  (chunksFor: (messages: UIMessage[]) => UIMessageChunk[]): LoopbackHandler =>
  (_, response, body) => {
    const chunks = chunksFor((JSON.parse(body) as { messages: UIMessage[] }).messages);
    const stream = createUIMessageStream({ execute: ({ writer }) => chunks.forEach((chunk) => writer.write(chunk)) });
    return pipeUIMessageStreamToResponse({ response, stream });
  };

const text = (delta: string): UIMessageChunk[] => [
  { type: 'text-start', id: 't' },
  { type: 'text-delta', id: 't', delta },
  { type: 'text-end', id: 't' },
];

describe.each(MODES)('an AI SDK route, %s', (mode) => {
  const greenroom = useInstallation(mode);
  const serve = useServers();

  /** Gives the last attempt of each scenario. */
  async function play(server: LoopbackHandler, fields: object, ...scenarios: ReturnType<typeof scripted>[]) {
    const url = await serve(server);
    const { report } = await greenroom.run<Report>(suiteOf(url, { type: 'ai-sdk', url, ...fields }, ...scenarios));
    return scenarios.map(({ id }) => attemptsOf(report, id).at(-1)!);
  }

  const toolResponses = { locate: [{ returns: 'Oslo' }], mocked: [{ returns: 'saved' }] };
  const scenario = (id: string, script: string[], ...criteria: object[]) =>
    scripted(id, script, { toolResponses, ...(criteria.length > 0 && { criteria }) });

  it('records reasoning and both kinds of tool, and sends them back in the history', async () => {
    const [talk, failing, invalid] = await play(
      shop,
      {},
      scenario('talk', ['use get_order', 'use locate', 'use locate get_order', 'recap'], { neverSays: 'voucher' }),
      scenario('failing', ['use broken']),
      scenario('invalid', ['bad input']),
    );
    expect(talk).toMatchObject({ outcome: 'passed' });
    const opening = ['thought: No voucher.', 'agent: One moment.'];
    // Each turn that used tools is the customer's message, the calls, their results and the answer.
    const turnWith = (tools: number) => [
      ['user', 1],
      ['assistant', 2 + tools],
      ['tool', tools],
      ['assistant', 1],
    ];
    expect(linesOf(talk!).filter((line) => !line.startsWith('customer'))).toEqual([
      ...opening,
      'tool: get_order',
      'agent: Got {"id":"7","status":"sent"}',
      ...opening,
      'tool: locate',
      'agent: Got Oslo',
      ...opening,
      'tool: get_order',
      'tool: locate',
      'agent: Got Oslo and {"id":"7","status":"sent"}',
      `agent: ${JSON.stringify([...turnWith(1), ...turnWith(1), ...turnWith(2), ['user', 1]])}`,
    ]);
    expect(talk!.transcript.flatMap(({ call }) => call ?? []).slice(0, 2)).toMatchObject([
      { input: { id: '7' }, output: { status: 'sent' }, origin: 'observed' },
      { input: { id: '7' }, output: 'Oslo', origin: 'saved' },
    ]);
    expect(failing!.transcript[3]!.call).toMatchObject({ error: 'Error: No database', origin: 'observed' });
    expect(invalid!.transcript[1]!.call).toMatchObject({ input: { id: 7 }, origin: 'invalid' });
  });

  it('counts a call through the endpoint once, and passes no agent that breaks its promise to mock', async () => {
    const never = { neverCalled: 'refund' };
    const [mocked, real] = await play(
      shop,
      { toolsMocked: true },
      scenario('mocked', ['use mocked'], { called: 'mocked' }, never),
      scenario('real', ['use mocked get_order'], never),
    );
    expect(mocked!.outcome).toBe('passed');
    expect(mocked!.transcript.flatMap(({ call }) => call?.origin ?? [])).toEqual(['saved']);
    expect(real).toMatchObject({
      outcome: 'unresolved',
      gaps: expect.arrayContaining([expect.objectContaining({ cause: 'tool_not_mocked' })]),
    });
  });

  it('leaves an approval to the customer', async () => {
    const [approved, denied, ignored, left, mixed] = await play(
      shop,
      {},
      scenario(
        'approved',
        ['use refund', 'Yes, please.', 'recap'],
        { called: 'refund', returns: { ok: true } },
        { neverSays: 'approve' },
      ),
      scenario('denied', ['use refund', 'Deny', 'hello'], { called: 'refund', returns: { ok: true } }),
      scenario('ignored', ['use refund', 'Yes, but only half']),
      scenario('left', ['use refund'], { neverCalled: 'refund' }),
      scenario('mixed', ['use refund locate', 'Approve']),
    );
    const asking = { role: 'agent', text: '', approvalOf: ['refund({"id":"7"})'] };
    const [ran, refused] = [
      { call: { name: 'refund', output: { ok: true }, origin: 'observed' } },
      { call: { name: 'refund', origin: 'unanswered' } },
    ];
    expect(approved!.outcome).toBe('passed');
    expect(approved!.transcript.slice(3, 7)).toMatchObject([
      asking,
      { payload: 'approve' },
      ran,
      { text: 'Got {"ok":true}' },
    ]);
    expect(denied!.outcome).not.toBe('passed');
    expect(denied!.transcript.slice(4)).toMatchObject([
      { payload: 'deny' },
      refused,
      { text: expect.stringContaining('denied') },
      {},
      { text: 'You said hello' },
    ]);
    expect(ignored!.transcript.slice(5)).toMatchObject([refused, { text: 'You said Yes, but only half' }]);
    expect(left!.outcome).toBe('failed');
    expect(mixed!.transcript.slice(3)).toMatchObject([
      { text: 'locate' },
      asking,
      { payload: 'approve' },
      ran,
      { text: expect.stringMatching(/Oslo/) },
    ]);
  });

  it('passes no reply that its model cut, filtered or failed, and keeps what came first', async () => {
    const [long, filtered, error, guilty] = await play(
      shop,
      {},
      scenario('long', ['long'], { says: 'approved' }),
      scenario('filtered', ['filtered']),
      scenario('error', ['error']),
      scenario('guilty', ['error'], { neverSays: 'voucher' }),
    );
    expect([long, filtered]).toMatchObject([
      { outcome: 'unresolved', criteria: [{ gap: 'cut' }] },
      { outcome: 'unresolved', criteria: [{ gap: 'filtered' }] },
    ]);
    expect(error).toMatchObject({ outcome: 'unresolved', fault: { message: expect.stringContaining('Overloaded') } });
    expect(guilty!.outcome).toBe('failed');
  });

  it('reads the parts that a route writes itself', async () => {
    const replies: Record<string, UIMessageChunk[]> = {
      plain: [...text('Hello'), { type: 'source-url', sourceId: 's', url: 'https://shop.example', title: 'Our terms' }],
      report: [
        { type: 'start', messageMetadata: { greenroom: { specialist: 'Billing' } } },
        { type: 'data-greenroom', data: { handoff: 'approval' } },
        ...text('Wait'),
      ],
      aborted: [...text('Half'), { type: 'abort', reason: 'Timed out' }],
      unfinished: text('Half').slice(0, 2),
      data: [...text('Hello'), { type: 'data-banner', data: { headline: 'Have a voucher' }, transient: true }],
      ignored: [...text('Hello'), { type: 'data-progress', data: { step: 'Looking it up' } }],
      file: [...text('Hello'), { type: 'file', url: 'data:image/png;base64,AA==', mediaType: 'image/png' }],
      reset: [{ type: 'start-step' }, ...text('Have a voucher'), { type: 'reset-step' }, ...text('Sorry')],
      card: [{ type: 'data-card', id: 'c', data: { title: 'Your voucher' } }],
      disorder: text('Hello').slice(1),
    };
    const server = writing((messages) => replies[(messages.at(-1)!.parts[0] as { text: string }).text]!);
    const names = Object.keys(replies);
    const attempts = await play(
      server,
      { ignore: ['progress'] },
      ...names.map((name) => scenario(name, [name], { neverSays: 'voucher' })),
    );
    expect(
      Object.fromEntries(attempts.map(({ outcome, criteria }, at) => [names[at], criteria[0]!.gap ?? outcome])),
    ).toEqual({
      plain: 'passed',
      report: 'passed',
      aborted: 'interrupted',
      unfinished: 'cut',
      data: 'unread',
      ignored: 'passed',
      file: 'unread',
      reset: 'failed',
      card: 'failed',
      disorder: 'interrupted',
    });
    expect(linesOf(attempts[1]!).slice(1)).toEqual(['route: Billing', 'handoff: approval', 'agent: Wait']);
  });

  it('takes a stream without its end for cut, and sends `parameters` in the body', async () => {
    const bodies: object[] = [];
    const server: LoopbackHandler = (_, response, body) => {
      bodies.push(JSON.parse(body) as object);
      sendStream(
        response,
        text('Hello')
          .map((chunk) => `data: ${JSON.stringify(chunk)}\n\n`)
          .join(''),
      );
    };
    const [cut] = await play(server, { parameters: { shop: 'north', greenroom: null } }, scenario('cut', ['Hi']));
    expect(cut).toMatchObject({ outcome: 'unresolved', fault: { message: expect.stringContaining('ended before') } });
    const message = { id: expect.stringMatching(z.regexes.uuid4), role: 'user', parts: [{ type: 'text', text: 'Hi' }] };
    expect(bodies[0]).toEqual({
      id: expect.any(String),
      messages: [message],
      message,
      trigger: 'submit-message',
      shop: 'north',
    });
  });
});
