// An agent's spans in OTLP's JSON, made by hand, since an SDK would not lose, repeat or reorder them on demand.
import { randomBytes } from 'node:crypto';

type Attributes = Record<string, string | number | object | undefined>;

export interface TestSpan {
  traceId: string;
  spanId: string;
  parentSpanId: string;
  name: string;
  startTimeUnixNano: string;
  endTimeUnixNano: string;
  attributes: { key: string; value: object }[];
  /** OTLP has this beside the span. */
  scope?: string;
  status?: { code: number; message?: string };
  droppedAttributesCount?: number;
}

interface TestCall {
  id?: string;
  name: string;
  input?: object;
}

const valueOf = (value: string | number | object) =>
  typeof value === 'number'
    ? { intValue: String(value) }
    : { stringValue: typeof value === 'string' ? value : JSON.stringify(value) };

const assistant = (calls: TestCall[]) => ({
  role: 'assistant',
  parts: calls.map(({ id, name, input }) => ({ type: 'tool_call', id, name, arguments: input })),
});

/** Makes one turn's spans by the GenAI conventions. Each begins after the one before has ended. */
export class TurnSpans {
  /** The span of the request, and its child, which is the parent of all the rest. */
  readonly server: TestSpan;
  readonly agent: TestSpan;
  private readonly traceId: string;
  private clock = Date.now();

  constructor(traceparent: string, agentName = 'triage') {
    const [, traceId = '', parentSpanId = ''] = traceparent.split('-');
    this.traceId = traceId;
    this.server = this.span('POST /chat', { 'http.request.method': 'POST' }, parentSpanId);
    const attributes = { 'gen_ai.operation.name': 'invoke_agent', 'gen_ai.agent.name': agentName };
    this.agent = this.span(`invoke_agent ${agentName}`, attributes, this.server.spanId);
  }

  /** The spans that end last. */
  get outer(): TestSpan[] {
    return [this.agent, this.server];
  }

  span(name: string, attributes: Attributes, parentSpanId = this.agent.spanId): TestSpan {
    return {
      traceId: this.traceId,
      spanId: randomBytes(8).toString('hex'),
      parentSpanId,
      name,
      startTimeUnixNano: `${++this.clock}000000`,
      endTimeUnixNano: `${++this.clock}000000`,
      attributes: Object.entries(attributes).flatMap(([key, value]) =>
        value === undefined ? [] : { key, value: valueOf(value) },
      ),
    };
  }

  tool({ id, name, input }: TestCall, output: string | object = 'ok'): TestSpan {
    return this.span(`execute_tool ${name}`, {
      'gen_ai.operation.name': 'execute_tool',
      'gen_ai.tool.name': name,
      'gen_ai.tool.call.id': id,
      'gen_ai.tool.call.arguments': input,
      'gen_ai.tool.call.result': output,
    });
  }

  /** A call to a model that is shown the turn's `earlier` calls, and `asks` for more. It uses 10 tokens and gives 2. */
  model({ earlier = [], asks = [] }: { earlier?: TestCall[]; asks?: TestCall[] } = {}): TestSpan {
    return this.span('chat', {
      'gen_ai.operation.name': 'chat',
      'gen_ai.input.messages': [{ role: 'user', parts: [{ type: 'text', content: 'a prompt' }] }, assistant(earlier)],
      'gen_ai.output.messages': [assistant(asks)],
      'gen_ai.usage.input_tokens': 10,
      'gen_ai.usage.output_tokens': 2,
    });
  }

  /** A model asks for the calls, they run, and the model answers. */
  loop(...calls: TestCall[]): TestSpan[] {
    const asking = calls.length ? [this.model({ asks: calls })] : [];
    return [...asking, ...calls.map((call) => this.tool(call)), this.model({ earlier: calls })];
  }
}

export const batchOf = (spans: TestSpan[]): object => ({
  resourceSpans: [
    {
      scopeSpans: Array.from(
        Map.groupBy(spans, ({ scope }) => scope ?? 'shop'),
        ([name, ofScope]) => ({ scope: { name }, spans: ofScope }),
      ),
    },
  ],
});

/** Gives the answer's status. */
export async function exportSpans(gatewayUrl: string, spans: TestSpan[], key?: string): Promise<number> {
  const headers = { 'content-type': 'application/json', ...(key && { authorization: `Bearer ${key}` }) };
  const body = JSON.stringify(batchOf(spans));
  const response = await fetch(new URL('/v1/traces', gatewayUrl), { method: 'POST', headers, body });
  await response.arrayBuffer();
  return response.status;
}
