import type { RequestPart } from '@greenroom/contracts';
import { isObject, type Json } from '@greenroom/json';

/** Lays a Chat Completions or Responses request out for reading: its messages, and then each of its other fields. */
export function partsOf(body: string): RequestPart[] {
  const request = parsed(body);
  if (!isObject(request)) return [{ heading: 'body', text: body }];
  const messages: RequestPart[] = [];
  const fields: RequestPart[] = [];
  for (const [name, value] of Object.entries(request)) {
    if ((name === 'messages' || name === 'input') && Array.isArray(value))
      for (const message of value) messages.push(messagePart(message));
    else if (name === 'instructions') messages.unshift({ heading: name, text: textOf(value) });
    else fields.push({ heading: name, text: textOf(value) });
  }
  return [...messages, ...fields];
}

function parsed(body: string): Json | undefined {
  try {
    return JSON.parse(body) as Json;
  } catch {
    return undefined;
  }
}

const textOf = (value: Json): string => (typeof value === 'string' ? value : JSON.stringify(value));

/** Whatever a message holds besides its words, such as tool calls, follows them as JSON. */
function messagePart(message: Json): RequestPart {
  if (!isObject(message)) return { heading: 'message', text: textOf(message) };
  const { role, content, ...rest } = message;
  const lines = [...(content == null ? [] : [content]), ...(Object.keys(rest).length ? [rest] : [])];
  return { heading: textOf(role ?? rest.type ?? 'message'), text: lines.map(textOf).join('\n') };
}
