// A shop's agent on the AI SDK, with its telemetry and OpenTelemetry's own batching and encoding.
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { LegacyOpenTelemetry, OpenTelemetry } from '@ai-sdk/otel';
import { context, defaultTextMapGetter, ROOT_CONTEXT, trace } from '@opentelemetry/api';
import { AsyncLocalStorageContextManager } from '@opentelemetry/context-async-hooks';
import { W3CTraceContextPropagator } from '@opentelemetry/core';
import { JsonTraceSerializer } from '@opentelemetry/otlp-transformer';
import { BatchSpanProcessor, TracerProvider, type SpanExporter } from '@opentelemetry/sdk-trace';
import { generateText, registerTelemetry, stepCountIs, tool, type ModelMessage, type Telemetry } from 'ai';
import { MockLanguageModelV4 } from 'ai/test';
import { z } from 'zod';

const { OTEL_EXPORTER_OTLP_TRACES_ENDPOINT = '', TRACES_KEY, CONVENTIONS, PORT } = process.env;

const exporter: SpanExporter = {
  export(spans, done) {
    const headers = { 'content-type': 'application/json', authorization: `Bearer ${TRACES_KEY}` };
    const body = Buffer.from(JsonTraceSerializer.serializeRequest(spans)!);
    void fetch(OTEL_EXPORTER_OTLP_TRACES_ENDPOINT, { method: 'POST', headers, body }).then(({ ok }) =>
      done({ code: ok ? 0 : 1 }),
    );
  },
  shutdown: async () => {},
};
const provider = new TracerProvider({
  spanProcessors: [new BatchSpanProcessor({ exporter, scheduledDelayMillis: 200 })],
});
trace.setGlobalTracerProvider(provider);
context.setGlobalContextManager(new AsyncLocalStorageContextManager().enable());
// @ai-sdk/otel brings its own copy of the SDK's types.
registerTelemetry((CONVENTIONS === 'legacy' ? new LegacyOpenTelemetry() : new OpenTelemetry()) as unknown as Telemetry);

/** Looks up the order that the customer names, and then answers. */
const model = new MockLanguageModelV4({
  async doGenerate({ prompt }) {
    const last = prompt.at(-1)!;
    const input = JSON.stringify({ order_id: /\d+/.exec(JSON.stringify(last.content))?.[0] ?? '1' });
    const isAsking = last.role === 'user';
    return {
      content: [
        isAsking
          ? { type: 'tool-call', toolCallId: `call-${prompt.length}`, toolName: 'get_order', input }
          : { type: 'text', text: 'It has shipped.' },
      ],
      finishReason: { unified: isAsking ? 'tool-calls' : 'stop', raw: undefined },
      usage: {
        inputTokens: { total: 10, noCache: 10, cacheRead: 0, cacheWrite: 0 },
        outputTokens: { total: 2, text: 2, reasoning: 0 },
      },
      warnings: [],
    };
  },
});

const tools = {
  get_order: tool({
    inputSchema: z.object({ order_id: z.string() }),
    execute: ({ order_id }) => ({ id: order_id, status: 'shipped' }),
  }),
};
const histories = new Map<string, ModelMessage[]>();

async function answer({ thread, text }: { thread: string; text: string }): Promise<string> {
  const messages: ModelMessage[] = [...(histories.get(thread) ?? []), { role: 'user', content: text }];
  const result = await generateText({ model, tools, messages, stopWhen: stepCountIs(5) });
  histories.set(thread, [...messages, ...result.responseMessages]);
  return result.text;
}

createServer((request, response) => {
  const parent = new W3CTraceContextPropagator().extract(ROOT_CONTEXT, request.headers, defaultTextMapGetter);
  void trace.getTracer('http').startActiveSpan('POST /chat', {}, parent, async (span) => {
    const text = await answer((await json(request)) as Parameters<typeof answer>[0]);
    response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify({ answer: text }));
    span.end();
  });
}).listen(Number(PORT), '127.0.0.1', () => process.stdout.write(`running on ${PORT}\n`));
