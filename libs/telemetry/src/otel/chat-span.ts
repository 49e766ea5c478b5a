import { SpanKind, type Attributes } from '@opentelemetry/api';
import type { ChatCall, ChatResult } from '../observer.ts';
import { errorType, type ServiceTelemetry } from './service-telemetry.ts';

const partsOf = (content: unknown) =>
  content == null ? [] : [{ type: 'text', content: typeof content === 'string' ? content : JSON.stringify(content) }];

/** One request to a model, by the GenAI conventions. Of the address only the host is kept: the rest may hold a key. */
export function inChatSpan<T extends ChatResult>(
  telemetry: ServiceTelemetry,
  call: ChatCall,
  work: () => Promise<T>,
): Promise<T> {
  const { tokenUsage, modelDuration } = telemetry.metrics;
  const labels = {
    'gen_ai.operation.name': 'chat',
    'gen_ai.provider.name': 'openai',
    'gen_ai.request.model': call.model,
    'server.address': call.url.hostname,
    'greenroom.role': call.role,
  };
  const input = telemetry.content(() => ({
    'gen_ai.input.messages': JSON.stringify(
      call.messages.map(({ role, content }) => ({ role, parts: partsOf(content) })),
    ),
  }));
  const name = call.model ? `chat ${call.model}` : 'chat';
  return telemetry.inSpan(name, { kind: SpanKind.CLIENT, attributes: { ...labels, ...input } }, async (span) => {
    const startedAt = performance.now();
    const timed = (attributes: Attributes) => modelDuration.record((performance.now() - startedAt) / 1000, attributes);
    const result = await work().catch((error: unknown) => {
      timed({ ...labels, 'error.type': errorType(error) });
      throw error;
    });
    const { text, finishReason, promptTokens, completionTokens } = result;
    timed(labels);
    tokenUsage.record(promptTokens, { ...labels, 'gen_ai.token.type': 'input' });
    tokenUsage.record(completionTokens, { ...labels, 'gen_ai.token.type': 'output' });
    span.setAttributes({
      'gen_ai.usage.input_tokens': promptTokens,
      'gen_ai.usage.output_tokens': completionTokens,
      'gen_ai.response.finish_reasons': finishReason ? [finishReason] : undefined,
      ...telemetry.content(() => ({
        'gen_ai.output.messages': JSON.stringify([
          { role: 'assistant', parts: partsOf(text), finish_reason: finishReason },
        ]),
      })),
    });
    return result;
  });
}
