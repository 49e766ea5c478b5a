import { describe, expect, it } from '@jest/globals';
import { SpanStatusCode } from '@opentelemetry/api';
import { JsonTraceSerializer, ProtobufTraceSerializer } from '@opentelemetry/otlp-transformer';
import { InMemorySpanExporter, SimpleSpanProcessor, TracerProvider } from '@opentelemetry/sdk-trace';
import * as fc from 'fast-check';
import type { AgentSpan } from '@greenroom/contracts';
import type { Json } from '@greenroom/json';
import { batchOf, TurnSpans, type TestSpan } from '@greenroom/testing';
import { agentSpanOf } from './conventions.ts';
import { readJson, readProtobuf, type SpanVisitor } from './otlp.ts';
import { TraceIds } from './trace-ids.ts';
import { tracesOf } from './turn-trace.ts';
import { coverageOf, doubtAbout, holeIn } from './wholeness.ts';

const SEEDED = { seed: 1, numRuns: 200 };
const PARENT = 'b7ad6b7169203331';
const newTurn = () => new TurnSpans(`00-0af7651916cd43dd8448eb211c80319c-${PARENT}-01`);
const [LOOK_UP, REFUND] = [
  { id: 'c1', name: 'get_order', input: { id: '7' } },
  { id: 'c2', name: 'refund', input: { amount: 5 } },
];

function read(spans: TestSpan[], turn = 1): AgentSpan[] {
  const found: AgentSpan[] = [];
  readJson(batchOf(spans) as Json, (_, span) => found.push(agentSpanOf(span(), turn)));
  return found;
}

const traceOf = (spans: TestSpan[], ignored?: string[]) => tracesOf(read(spans), ignored).get(1)!;
function flawOf(spans: TestSpan[], ignored?: string[]) {
  const trace = traceOf(spans, ignored);
  return holeIn(trace, [PARENT]) ?? doubtAbout(trace, coverageOf(trace.spans));
}

describe('OTLP', () => {
  function decoded(decode: (visit: SpanVisitor) => void) {
    const spans: object[] = [];
    decode((traceId, span) => {
      const { attributes, ...fields } = span();
      const values = Object.fromEntries(attributes.entries().map(([key, value]) => [key, value()]));
      spans.push({ traceId, ...fields, attributes: values });
    });
    return spans;
  }

  it("reads back what OpenTelemetry's own serializers write", () => {
    const text = fc.string({ unit: 'grapheme' });
    const value = fc.oneof(text, fc.boolean(), fc.integer(), fc.constant(0.25), fc.array(text));
    const someAttributes = fc.dictionary(fc.stringMatching(/^a[a-z.]{0,9}$/), value, { noNullPrototype: true });
    const property = fc.asyncProperty(someAttributes, text, async (attributes, message) => {
      const exporter = new InMemorySpanExporter();
      const provider = new TracerProvider({ spanProcessors: [new SimpleSpanProcessor({ exporter })] });
      const span = provider.getTracer('shop').startSpan('work', { attributes, startTime: [1_800_000_000, 1_500_000] });
      span.setStatus({ code: SpanStatusCode.ERROR, message }).end([1_800_000_001, 0]);
      await provider.forceFlush();
      const { traceId, spanId: id } = span.spanContext();
      const times = { start: 1_800_000_000_001.5, end: 1_800_000_001_000 };
      const expected = [
        { traceId, id, name: 'work', scope: 'shop', ...times, error: message, droppedAttributes: 0, attributes },
      ];
      const [protobuf, json] = [ProtobufTraceSerializer, JsonTraceSerializer].map((serializer) =>
        Buffer.from(serializer.serializeRequest(exporter.getFinishedSpans())!),
      );
      expect(decoded((visit) => readProtobuf(protobuf!, visit))).toEqual(expected);
      expect(decoded((visit) => readJson(JSON.parse(json!.toString()) as Json, visit))).toEqual(expected);
      const cut = protobuf!.subarray(0, -1);
      expect(() => readProtobuf(cut, () => {})).toThrow(/EOF/);
    });
    return fc.assert(property, { ...SEEDED, numRuns: 50 });
  });

  it('takes ids in capitals or in base64', () => {
    const { server } = newTurn();
    const spellings = [PARENT.toUpperCase(), Buffer.from(PARENT, 'hex').toString('base64')];
    const spans = read(spellings.map((parentSpanId) => ({ ...server, parentSpanId })));
    expect(spans.map(({ parent }) => parent)).toEqual([PARENT, PARENT]);
  });
});

it("knows a trace id only as its own tenant's, and only unchanged", () => {
  const ids = new TraceIds({ keyFor: () => Buffer.alloc(32) });
  const traceKey = ids.keyOf({ tenant: 'a', stream: 'attempt/r.0.1' });
  const traceId = ids.for('a', traceKey, 300);
  expect(traceId).toMatch(/^[\da-f]{32}$/);
  expect(ids.read('a', traceId)).toEqual({ traceKey, turn: 300 });
  expect([ids.read('b', traceId), ids.read('a', traceId.replace('012c', '012d')), ids.read('a', '')]).toEqual([
    undefined,
    undefined,
    undefined,
  ]);
});

describe('conventions', () => {
  const KIND = 'openinference.span.kind';
  const toolMessage = (data: object) => ({ type: 'tool', data: { tool_call_id: 'c9', ...data } });

  it.each<[string, string, Record<string, string | number | object>, Partial<AgentSpan>]>([
    [
      'a LangChain tool with "agent" in its name',
      'ask_agent',
      { [KIND]: 'AGENT', 'tool.name': 'ask_agent', 'output.value': toolMessage({ content: '{"ok":true}' }) },
      { kind: 'tool', name: 'ask_agent', callId: 'c9', input: {}, output: { ok: true } },
    ],
    [
      'a tool message with an error',
      'pay',
      { [KIND]: 'TOOL', 'output.value': toolMessage({ content: 'Declined', status: 'error' }) },
      { kind: 'tool', name: 'pay', error: 'Declined' },
    ],
    [
      'hidden content',
      'pay',
      { [KIND]: 'TOOL', 'input.value': '__REDACTED__', 'output.value': '__REDACTED__' },
      { input: undefined, output: undefined, lacksOutput: true },
    ],
    ['a huge response', 'pay', { [KIND]: 'TOOL', 'output.value': 'x'.repeat(300_000) }, { lacksOutput: true }],
    ['text in brackets', 'pay', { [KIND]: 'TOOL', 'output.value': '[1] Paid' }, { output: '[1] Paid' }],
    [
      "OpenTelemetry's handoff",
      'agent_handoff',
      {
        'gen_ai.operation.name': 'agent_handoff',
        'gen_ai.agent.name': 'OpenAI Agent',
        'gen_ai.handoff.to_agent': 'billing',
      },
      { kind: 'handoff', name: 'billing' },
    ],
    ['a prebuilt node', 'tools', { [KIND]: 'CHAIN', metadata: { langgraph_node: 'tools' } }, { kind: 'step' }],
    [
      "OpenInference's retrieval",
      'faq',
      {
        [KIND]: 'RETRIEVER',
        'retrieval.documents.10.document.content': 'B',
        'retrieval.documents.2.document.content': 'A',
      },
      { passages: ['A', 'B'].map((text) => ({ source: 'faq', text })) },
    ],
    [
      "GenAI's retrieval",
      'retrieval',
      {
        'gen_ai.operation.name': 'retrieval',
        'gen_ai.data_source.id': 'faq',
        'gen_ai.retrieval.documents': [{ content: 'A' }],
      },
      { passages: [{ source: 'faq', text: 'A' }] },
    ],
  ])('reads %s', (_, name, attributes, facts) => {
    expect(read([newTurn().span(name, attributes)])[0]).toMatchObject(facts);
  });
});

describe("a turn's trace", () => {
  const calls = fc.array(fc.record({ name: fc.constantFrom('a', 'b'), input: fc.record({ n: fc.nat(1) }) }), {
    maxLength: 5,
  });
  const played = (made: { name: string; input: object }[]) => {
    const turn = newTurn();
    const withIds = made.map((call, index) => ({ ...call, id: `c${index}` }));
    const rounds = withIds.flatMap((call, index) => [
      turn.model({ earlier: withIds.slice(0, index), asks: [call] }),
      turn.tool(call),
    ]);
    return [...rounds, turn.model({ earlier: withIds }), ...turn.outer];
  };

  it('gives the same calls in whatever order its spans come, and with a second instrumentation', () =>
    fc.assert(
      fc.property(calls, fc.gen(), (made, gen) => {
        const spans = played(made);
        const twins = spans.slice(0, -2).map((span) => ({
          ...span,
          scope: 'second',
          spanId: [...span.spanId].reverse().join(''),
          attributes: span.attributes.filter(({ key }) => !key.includes('.call.')),
        }));
        const all = [...spans, ...twins];
        const shuffled = gen(fc.shuffledSubarray<TestSpan>, all, { minLength: all.length });
        expect(flawOf(shuffled)).toBeUndefined();
        expect(traceOf(shuffled).calls).toMatchObject(made);
        expect(traceOf(shuffled).tokens.input).toBe(10 * (made.length + 1));
      }),
      SEEDED,
    ));

  it('is not whole after the loss of a batch that held a call', () =>
    fc.assert(
      fc.property(calls, fc.nat(12), fc.nat(12), (made, from, length) => {
        const spans = played(made).map((span) => ({ ...span, scope: 'openinference.instrumentation.langchain' }));
        const lost = spans.splice(from, length);
        // The rule's limit: nothing tells of a call if the loss ends with the last model's span, and earlier ones came.
        const tellsOfIt = from + length !== 2 * made.length + 1 || from === 0;
        fc.pre(spans.length > 0 && lost.some(({ name }) => name.startsWith('execute_tool')) && tellsOfIt);
        expect(flawOf(spans)).toBeDefined();
      }),
      SEEDED,
    ));

  it('is not whole when the last model that is left asked for tools, with or without its messages', () => {
    const turn = newTurn();
    const stopped = turn.span('chat', {
      'gen_ai.operation.name': 'chat',
      'gen_ai.response.finish_reasons': 'tool_calls',
    });
    expect(flawOf([stopped, ...turn.outer])).toMatch(/no tool's span/);
    expect(flawOf([stopped, turn.tool(LOOK_UP), ...turn.outer])).toBeUndefined();
    expect(flawOf([turn.model({ asks: [REFUND] }), ...turn.outer])).toMatch(/asked for `refund`/);
    expect(flawOf([turn.model({ asks: [REFUND] }), ...turn.outer], ['refund'])).toBeUndefined();
  });

  it("does not take a model client's bare spans for a sign that no tool ran", () => {
    const turn = newTurn();
    const bare = turn.span('chat', { 'gen_ai.operation.name': 'chat' }, turn.server.spanId);
    expect(flawOf([bare, turn.server])).toMatch(/not whether tools ran/);
  });

  it('counts a call that waited for approval once, in the turn in which it ran', () => {
    const [first, second] = [newTurn(), newTurn()];
    const resumed = [second.tool(REFUND), second.model({ earlier: [REFUND] })];
    const traces = tracesOf([...read([first.model({ asks: [REFUND] })]), ...read(resumed, 2)]);
    expect([...traces.values()].map((trace) => [trace.calls.length, trace.unseen.length])).toEqual([
      [0, 0],
      [1, 0],
    ]);
  });
});
