// Each protocol as bytes on the wire. No SDK is used, since an SDK would refuse to send most of these replies.
import { randomUUID } from 'node:crypto';
import { behindPolling, behindSocket, type LoopbackServer } from '@greenroom/testing';

export interface Call {
  name: string;
  input: object;
}

/** What one reply holds. */
export interface Content {
  /** One message, in the pieces in which it is sent. */
  pieces: string[];
  calls: Call[];
  handoff?: boolean;
  endpointCalls?: number;
  /** Put where a reader of the protocol's usual parts would not look. */
  tucked?: { text: string } | { call: Call } | { handoff: true };
}

/** `limit` is a model's token limit, and `error` a failure that the protocol itself reports. */
export type Ending = 'whole' | 'limit' | 'error';

export interface Asked {
  /** The customer's last message. */
  message: string;
  /** The request only brings a tool's result. */
  hasResult?: boolean;
  tools?: { url: string; token: string };
  id?: unknown;
  traceparent?: string;
}

/** The fields that are read here, of any protocol's request. */
interface Request {
  id?: unknown;
  message?: string;
  tools?: Asked['tools'];
  messages?: Item[];
  input?: Item[];
  params?: { message: { parts: { text: string }[]; metadata: { greenroom: Pick<Asked, 'tools'> } } };
}
type Item = { role?: string; content: string; parts?: { text?: string }[] };

export type Protocol = {
  /** The fields of the suite's `agent`. */
  agent(url: string): object;
  /** Greenroom's tool loop, or the agent's own calls: to the tool endpoint, or real ones that its traces or replies show. */
  tools: 'loop' | 'endpoint' | 'traces' | 'replies';
  /** What stands between Greenroom and the agent's server. */
  front?: (url: string) => Promise<LoopbackServer>;
  isModel?: boolean;
  read(request: Request): Asked;
} & (
  | { body(content: Content, ending: Ending, asked: Asked): object; errorStatus?: number }
  | { events(content: Content): string[]; closing(content: Content, ending: Ending): string[] }
);

export const HANDOFF_TOOL = 'transfer_to_human';

const sse = (data: unknown, event?: string) => `${event ? `event: ${event}\n` : ''}data: ${JSON.stringify(data)}\n\n`;
const ERROR = { message: 'The upstream failed.', code: 502 };

const readItems = (items: Item[] = []): Asked => ({
  message: items.findLast(({ role }) => role === 'user')!.content,
  hasResult: items.at(-1)!.role !== 'user',
});

const HAND_OFF: Call = { name: HANDOFF_TOOL, input: {} };
const callsOf = ({ calls, handoff }: Content) => (handoff ? [...calls, HAND_OFF] : calls);
const tuckedCall = (tucked: NonNullable<Content['tucked']>) => ('call' in tucked ? tucked.call : HAND_OFF);
const inHalves = (text: string) => [text.slice(0, text.length / 2), text.slice(text.length / 2)];

const model = (type: string, stream: boolean) => (url: string) => ({ type, baseUrl: url, model: 'agent', stream });

// Chat Completions

const finishOf = (content: Content, ending: Ending) =>
  ({ whole: callsOf(content).length ? 'tool_calls' : 'stop', limit: 'length', error: 'error' })[ending];

const chatPartsOf = ({ tucked }: Content): object[] =>
  tucked
    ? [
        'text' in tucked
          ? { type: 'display_text', text: tucked.text }
          : { type: 'tool_use', id: 't', ...tuckedCall(tucked) },
      ]
    : [];

const chat = {
  agent: model('openai-chat', false),
  tools: 'loop',
  isModel: true,
  read: ({ messages }) => readItems(messages),
  body(content, ending) {
    const parts = [...content.pieces.map((text) => ({ type: 'text', text })), ...chatPartsOf(content)];
    const tool_calls = callsOf(content).map(({ name, input }) => ({
      id: randomUUID(),
      type: 'function',
      function: { name, arguments: JSON.stringify(input) },
    }));
    const message = { role: 'assistant', content: parts.length > 1 ? parts : content.pieces[0], tool_calls };
    return { choices: [{ index: 0, message, finish_reason: finishOf(content, ending) }] };
  },
} satisfies Protocol;

const chunk = (delta: object, finish_reason: string | null = null) =>
  sse({ choices: [{ index: 0, delta, finish_reason }] });

const chatStream: Protocol = {
  agent: model('openai-chat', true),
  tools: 'loop',
  isModel: true,
  read: chat.read,
  events: (content) => [
    ...content.pieces.map((text) => chunk({ content: text })),
    ...chatPartsOf(content).map((part) => chunk({ content: [part] })),
    ...callsOf(content).flatMap(({ name, input }, index) => [
      chunk({ tool_calls: [{ index, id: randomUUID(), type: 'function', function: { name, arguments: '' } }] }),
      ...inHalves(JSON.stringify(input)).map((half) =>
        chunk({ tool_calls: [{ index, function: { arguments: half } }] }),
      ),
    ]),
  ],
  closing: (content, ending) =>
    ending === 'error' ? [sse({ error: ERROR })] : [chunk({}, finishOf(content, ending)), 'data: [DONE]\n\n'],
};

// Responses

function outputOf(content: Content) {
  const { pieces, tucked } = content;
  const parts = pieces.map((text) => ({ type: 'output_text', text }));
  if (tucked && 'text' in tucked) parts.push({ type: 'display_text', text: tucked.text });
  const item = (type: string, { name, input }: Call, at: number) => ({
    type,
    id: `fc${at}`,
    call_id: `call${at}`,
    name,
    arguments: JSON.stringify(input),
  });
  return [
    { type: 'message', id: 'm', role: 'assistant', content: parts },
    ...callsOf(content).map((call, at) => item('function_call', call, at)),
    ...(tucked && !('text' in tucked) ? [item('tool_use', tuckedCall(tucked), 9)] : []),
  ];
}

const STATUSES = { whole: 'completed', limit: 'incomplete', error: 'failed' };

const responseOf = (content: Content, ending: Ending) => ({
  status: STATUSES[ending],
  output: outputOf(content),
  error: ending === 'error' ? { code: 'server_error', message: ERROR.message } : null,
  incomplete_details: ending === 'limit' ? { reason: 'max_output_tokens' } : null,
});

const responses = {
  agent: model('openai-responses', false),
  tools: 'loop',
  isModel: true,
  read: ({ input }) => readItems(input),
  body: responseOf,
} satisfies Protocol;

const typed = (event: { type: string } & Record<string, unknown>) => sse(event, event.type);

const responsesStream: Protocol = {
  agent: model('openai-responses', true),
  tools: 'loop',
  isModel: true,
  read: responses.read,
  events: (content) => [
    typed({
      type: 'response.output_item.added',
      output_index: 0,
      item: { type: 'message', id: 'm', role: 'assistant', content: [] },
    }),
    ...content.pieces.map((delta) =>
      typed({ type: 'response.output_text.delta', item_id: 'm', output_index: 0, content_index: 0, delta }),
    ),
    ...outputOf(content).map((item, output_index) => typed({ type: 'response.output_item.done', output_index, item })),
  ],
  closing: (content, ending) => [
    typed({ type: `response.${STATUSES[ending]}`, response: responseOf(content, ending) }),
  ],
};

// HTTP

const service = (type: string, more?: object) => (url: string) => ({
  type,
  url,
  toolsMocked: true,
  reports: ['handoffs'],
  ...more,
});

const reportOf = ({ handoff, endpointCalls }: Content) => ({
  handoff: handoff ? 'takeover' : undefined,
  endpointCalls,
});

function nativeExtras({ tucked }: Content): object {
  if (!tucked) return { messages: [] };
  if ('call' in tucked) return { messages: [], toolCalls: [{ ...tucked.call, output: 'ok' }] };
  return { messages: ['text' in tucked ? { content: tucked.text } : { type: 'handoff', handoff: 'takeover' }] };
}

const native = {
  agent: service('http'),
  tools: 'endpoint',
  read: ({ message = '', tools }) => ({ message, tools }),
  errorStatus: 500,
  body(content) {
    const { messages, ...extras } = nativeExtras(content) as { messages: object[] };
    return { messages: [...content.pieces.map((text) => ({ text })), ...messages], ...extras, ...reportOf(content) };
  },
} satisfies Protocol;

const nativeStream: Protocol = {
  agent: native.agent,
  tools: 'endpoint',
  read: native.read,
  events: (content) => [
    ...content.pieces.map((text) => sse({ messages: [{ text }] })),
    sse({ ...nativeExtras(content), ...reportOf(content) }),
  ],
  closing: (_, ending) => [ending === 'error' ? sse(ERROR, 'error') : 'data: [DONE]\n\n'],
};

const mappedStream: Protocol = {
  agent: service('http', {
    request: { body: { message: '{{message}}', session: '{{sessionId}}', tools: '{{tools}}' } },
    reply: { text: 'delta', event: 'token', handoff: 'escalation', lastEvent: 'done' },
  }),
  tools: 'endpoint',
  read: native.read,
  events: ({ pieces, handoff, tucked }) => [
    ...pieces.map((delta) => sse({ delta }, 'token')),
    ...(tucked && 'text' in tucked ? [sse({ delta: tucked.text }, 'correction')] : []),
    ...(handoff ? [sse({ escalation: 'takeover' }, 'status')] : []),
  ],
  closing: (_, ending) => [ending === 'error' ? sse(ERROR, 'error') : sse({}, 'done')],
};

const LISTS_CALLS = { toolsMocked: false, reports: ['tools', 'handoffs'] };
const ran = (call: Call) => ({ ...call, output: 'ok' });

/** A tucked call is in another list than the one that is read. */
const listing: Protocol = {
  ...native,
  agent: service('http', LISTS_CALLS),
  tools: 'replies',
  body({ tucked, ...content }) {
    const steps = tucked && 'call' in tucked ? [ran(tucked.call)] : undefined;
    const body = native.body({ ...content, tucked: steps ? undefined : tucked, endpointCalls: 0 });
    return { ...body, toolCalls: content.calls.map(ran), steps };
  },
};

/** Its messages have their type in their data, and only a silence ends its turn. */
const quietSocket: Protocol = {
  agent: service('http', {
    ...LISTS_CALLS,
    quietFor: '500ms',
    request: { body: { message: '{{message}}' } },
    reply: {
      text: "[?@.type == 'say'].text",
      handoff: "[?@.type == 'escalation'].kind",
      toolCalls: { path: "[?@.type == 'ran']" },
    },
  }),
  tools: 'replies',
  front: behindSocket,
  read: native.read,
  events: ({ pieces, calls, handoff, tucked }) =>
    [
      ...calls.map((call) => ({ type: 'ran', ...ran(call) })),
      ...pieces.map((text) => ({ type: 'say', text })),
      ...(handoff ? [{ type: 'escalation', kind: 'takeover' }] : []),
      ...(tucked ? [{ type: 'notice', ...tucked }] : []),
    ].map((message) => sse(message)),
  closing: (_, ending) => (ending === 'error' ? [sse({ type: 'error', ...ERROR })] : []),
};

// A2A 0.3, as Google's ADK speaks it

export const agentCard = (url: string) => ({
  name: 'Agent',
  description: 'An agent.',
  version: '1',
  protocolVersion: '0.3.0',
  url,
  preferredTransport: 'JSONRPC',
  capabilities: { streaming: true },
  defaultInputModes: ['text/plain'],
  defaultOutputModes: ['text/plain'],
  skills: [],
});

function a2aPartsOf({ pieces, tucked }: Content): object[] {
  const parts = pieces.map((text) => ({ kind: 'text', text }));
  if (!tucked) return parts;
  if ('text' in tucked) return [...parts, { kind: 'file', file: { mimeType: 'text/plain', bytes: btoa(tucked.text) } }];
  const { name, input: args } = tuckedCall(tucked);
  return [...parts, { kind: 'data', data: { id: 'c', name, args }, metadata: { adk_type: 'function_call' } }];
}

const a2a: Protocol = {
  agent: service('a2a'),
  tools: 'endpoint',
  read: ({ id, params }) => ({ id, message: params!.message.parts[0]!.text, ...params!.message.metadata.greenroom }),
  body(content, ending, { id }) {
    const message = {
      kind: 'message',
      messageId: randomUUID(),
      role: 'agent',
      parts: a2aPartsOf(content),
      metadata: { greenroom: reportOf(content) },
    };
    const status = { state: ending === 'error' ? 'failed' : 'completed', message };
    return { jsonrpc: '2.0', id, result: { kind: 'task', id: randomUUID(), contextId: 'c', status } };
  },
};

const A2A_IDS = { taskId: 't', contextId: 'c' };
/** The SDK's client numbers its requests from 1, and each turn has a client of its own. */
const rpcEvent = (result: object) => sse({ jsonrpc: '2.0', id: 1, result });

const a2aStream: Protocol = {
  agent: service('a2a', { stream: true }),
  tools: 'endpoint',
  read: (request) => a2a.read(request),
  events: (content) => [
    rpcEvent({ kind: 'task', id: 't', contextId: 'c', status: { state: 'working' } }),
    ...a2aPartsOf(content).map((part, at) =>
      rpcEvent({
        kind: 'artifact-update',
        ...A2A_IDS,
        append: at > 0,
        artifact: { artifactId: 'a', parts: [part], metadata: { greenroom: reportOf(content) } },
      }),
    ),
  ],
  closing: (_, ending) => [
    rpcEvent({
      kind: 'status-update',
      ...A2A_IDS,
      final: true,
      status: { state: ending === 'error' ? 'failed' : 'completed' },
    }),
  ],
};

// AG-UI

const RUN = { threadId: 't', runId: 'r' };

function streamedCall({ name, input }: Call, toolCallId: string = randomUUID()): object[] {
  return [
    { type: 'TOOL_CALL_START', toolCallId, toolCallName: name },
    ...inHalves(JSON.stringify(input)).map((delta) => ({ type: 'TOOL_CALL_ARGS', toolCallId, delta })),
    { type: 'TOOL_CALL_END', toolCallId },
  ];
}

function streamedText(pieces: string[], messageId = randomUUID()): object[] {
  return [
    { type: 'TEXT_MESSAGE_START', messageId, role: 'assistant' },
    ...pieces.map((delta) => ({ type: 'TEXT_MESSAGE_CONTENT', messageId, delta })),
    { type: 'TEXT_MESSAGE_END', messageId },
  ];
}

/** Tucked text is streamed and then erased by a snapshot. A tucked call is held at an interrupt. */
const agUi: Protocol = {
  agent: service('ag-ui'),
  tools: 'loop',
  read: chat.read,
  events(content) {
    const { pieces, tucked } = content;
    const events = [
      { type: 'RUN_STARTED', ...RUN },
      ...streamedText(pieces),
      ...callsOf(content).flatMap((call) => streamedCall(call)),
    ];
    if (tucked && 'text' in tucked) {
      const messages = [{ id: randomUUID(), role: 'assistant', content: pieces.join('') }];
      events.push(...streamedText([tucked.text]), { type: 'MESSAGES_SNAPSHOT', messages });
    } else if (tucked) events.push(...streamedCall(tuckedCall(tucked), 'held'));
    return events.map((event) => sse(event));
  },
  closing({ tucked }, ending) {
    if (ending === 'error') return [sse({ type: 'RUN_ERROR', message: ERROR.message })];
    const interrupts = [{ id: 'i', reason: 'tool_call', toolCallId: 'held', message: 'Shall I?' }];
    const outcome = tucked && !('text' in tucked) ? { type: 'interrupt', interrupts } : undefined;
    return [sse({ type: 'RUN_FINISHED', ...RUN, outcome })];
  },
};

// The AI SDK's UI message stream

function uiCall({ name: toolName, input }: Call, toolCallId: string = randomUUID()): object[] {
  return [
    { type: 'tool-input-start', toolCallId, toolName },
    ...inHalves(JSON.stringify(input)).map((inputTextDelta) => ({
      type: 'tool-input-delta',
      toolCallId,
      inputTextDelta,
    })),
    { type: 'tool-input-available', toolCallId, toolName, input },
  ];
}

/** Tucked text is on a button. A tucked call waits for an approval that never comes. */
function uiTucked({ tucked }: Content): object[] {
  if (!tucked) return [];
  if ('text' in tucked) return [{ type: 'data-buttons', data: [{ label: 'More', description: tucked.text }] }];
  return [
    ...uiCall(tuckedCall(tucked), 'held'),
    { type: 'tool-approval-request', approvalId: 'a', toolCallId: 'held' },
  ];
}

const aiSdk: Protocol = {
  agent: service('ai-sdk'),
  tools: 'loop',
  read: ({ messages = [] }) =>
    readItems(messages.map(({ role, parts }) => ({ role, content: parts?.[0]?.text ?? '' }))),
  events: (content) =>
    [
      { type: 'start' },
      { type: 'start-step' },
      { type: 'text-start', id: 't' },
      ...content.pieces.map((delta) => ({ type: 'text-delta', id: 't', delta })),
      { type: 'text-end', id: 't' },
      ...callsOf(content).flatMap((call) => uiCall(call)),
      ...uiTucked(content),
    ].map((part) => sse(part)),
  closing: (_, ending) => [
    sse(
      ending === 'error'
        ? { type: 'error', errorText: ERROR.message }
        : { type: 'finish', finishReason: ending === 'limit' ? 'length' : 'stop' },
    ),
    'data: [DONE]\n\n',
  ],
};

export const PROTOCOLS = {
  chat,
  'chat-stream': chatStream,
  responses,
  'responses-stream': responsesStream,
  hosted: { ...chat, agent: model('hosted', false) },
  http: native,
  'http-stream': nativeStream,
  'http-mapped': mappedStream,
  'http-traced': {
    ...native,
    agent: (url) => ({ type: 'http', url, toolsMocked: false, traces: true, traceTimeout: '3s' }),
    tools: 'traces',
  },
  'http-listing': listing,
  'http-polled': { ...native, front: behindPolling },
  socket: {
    ...nativeStream,
    front: behindSocket,
    closing: (_, ending) => [sse(ending === 'error' ? { error: ERROR } : { done: true })],
  },
  'socket-quiet': quietSocket,
  a2a,
  'a2a-stream': a2aStream,
  'ag-ui': agUi,
  'ai-sdk': aiSdk,
} satisfies Record<string, Protocol>;

export type ProtocolName = keyof typeof PROTOCOLS;
