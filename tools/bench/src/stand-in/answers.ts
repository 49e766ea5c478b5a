import { agentText, customerText, EVIDENCE, repliesIn, TURNS } from '../conversation.ts';

/** Gives the JSON that answers a request to `/{role}/...`. */
export type Answer = (role: string, body: string, path: string) => object;

interface Schema {
  $ref?: string;
  $defs?: Record<string, Schema>;
  type?: string | string[];
  enum?: unknown[];
  anyOf?: Schema[];
  properties?: Record<string, Schema>;
}

interface ChatRequest {
  response_format?: { json_schema: { schema: Schema } };
  tools?: { function: { name: string; parameters: Schema } }[];
}

export function completion(message: object, request: string): object {
  const input = Math.ceil(request.length / 4);
  const finish_reason = 'tool_calls' in message ? 'tool_calls' : 'stop';
  return {
    id: 'chatcmpl-mock',
    object: 'chat.completion',
    created: 1,
    model: 'mock',
    usage: { prompt_tokens: input, completion_tokens: 30, total_tokens: input + 30 },
    choices: [{ index: 0, message: { role: 'assistant', content: null, ...message }, finish_reason }],
  };
}

export const toolCall = (name: string, input: object) => ({
  tool_calls: [{ id: 'call_1', type: 'function', function: { name, arguments: JSON.stringify(input) } }],
});

const SMALLEST: Record<string, unknown> = { string: 'None.', array: [], boolean: false, object: {} };

/** The smallest value that fits a schema, with `known` giving values by property name. */
function fill(schema: Schema, known: Record<string, unknown>, root = schema): unknown {
  const meant = schema.$ref ? root.$defs?.[schema.$ref.replace('#/$defs/', '')] : schema.anyOf?.[0];
  if (meant) return fill(meant, known, root);
  if (schema.enum) return schema.enum[0];
  if (!schema.properties) return SMALLEST[String([schema.type].flat()[0])] ?? 0;
  const properties = Object.entries(schema.properties);
  return Object.fromEntries(properties.map(([key, child]) => [key, known[key] ?? fill(child, known, root)]));
}

const schemaIn = (body: string) =>
  body.includes('"json_schema"') ? (JSON.parse(body) as ChatRequest).response_format?.json_schema.schema : undefined;

/** Passes everything, in the form that was asked for: Greenroom's, promptfoo's or Scenario's. */
function verdict(body: string): object {
  const schema = schemaIn(body);
  if (schema?.properties?.c1)
    return { content: JSON.stringify(fill(schema, { reasoning: 'Met.', evidence: [EVIDENCE], score: 9 })) };
  if (!body.includes('finish_test')) return { content: '{"reason":"Met.","pass":true,"score":1}' };
  const finish = (JSON.parse(body) as ChatRequest).tools?.find((tool) => tool.function.name === 'finish_test');
  const names = Object.keys(finish?.function.parameters.properties?.criteria?.properties ?? {});
  const criteria = Object.fromEntries(names.map((name) => [name, 'true']));
  return toolCall('finish_test', { criteria, reasoning: 'Judged.', verdict: 'success' });
}

export const answerConversation: Answer = (role, body, path) => {
  if (role === 'judge') return completion(verdict(body), body);
  const id = /case-\d+/.exec(body)?.[0] ?? 'case-0';
  const turn = repliesIn(body) + 1;
  if (role === 'agent') return completion({ content: agentText(id, turn) }, body);
  const message = customerText(id, turn);
  const schema = schemaIn(body);
  const status = turn < TURNS ? 'continue' : 'done';
  const content = schema ? JSON.stringify(fill(schema, { message, status })) : message;
  // promptfoo's simulated user has a protocol of its own.
  return path.endsWith('/task') ? { result: content } : completion({ content }, body);
};
