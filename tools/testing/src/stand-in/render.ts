import type { Asked, Completed, RawAnswer } from './protocol.ts';

const PIECE = /[^]{1,7}/gu;

/** A completion as a server would send it. */
export function render(answer: Completed, asked: Asked): RawAnswer {
  const content = answer.json === undefined ? (answer.content ?? null) : JSON.stringify(answer.json);
  const calls = answer.toolCalls?.map(({ name, input = {}, ...fields }, index) => ({
    id: `call_${asked.number}_${index}`,
    type: 'function',
    function: { name, arguments: typeof input === 'string' ? input : JSON.stringify(input) },
    ...fields,
  }));
  const finish_reason = answer.finishReason ?? (calls ? 'tool_calls' : 'stop');
  const usage = answer.usage ?? { prompt_tokens: Math.ceil(asked.text.length / 4), completion_tokens: 10 };
  const head = { id: `chatcmpl-${asked.number}`, created: 1, model: asked.body.model };

  if (!asked.body.stream) {
    const message = { role: 'assistant', content, tool_calls: calls, ...answer.fields };
    const choices = [{ index: 0, message, finish_reason }];
    return { status: 200, body: { ...head, object: 'chat.completion', choices, usage } };
  }

  const deltas = [
    { role: 'assistant', ...answer.fields },
    ...(content?.match(PIECE) ?? []).map((piece) => ({ content: piece })),
    ...(calls ?? []).flatMap((call, index) => [
      { tool_calls: [{ index, ...call, function: { name: call.function.name, arguments: '' } }] },
      ...(call.function.arguments.match(PIECE) ?? []).map((piece) => ({
        tool_calls: [{ index, function: { arguments: piece } }],
      })),
    ]),
  ];
  const chunks = [
    ...deltas.map((delta) => ({ choices: [{ index: 0, delta, finish_reason: null }] })),
    { choices: [{ index: 0, delta: {}, finish_reason }] },
    ...(asked.body.stream_options ? [{ choices: [], usage }] : []),
  ];
  const events = [
    ...chunks.map((chunk) => JSON.stringify({ ...head, object: 'chat.completion.chunk', ...chunk })),
    '[DONE]',
  ];
  const body = events.map((data) => `data: ${data}\n\n`).join('');
  return { status: 200, headers: { 'content-type': 'text/event-stream' }, body };
}
