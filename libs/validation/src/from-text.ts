import type { DocumentClass } from './field.ts';

/**
 * A query string or an environment holds only text, so its numbers, flags and lists are read by their declared types.
 */
export function fromText(document: DocumentClass, texts: object): object {
  const typed = ([name, text]: [string, unknown]): [string, unknown] => {
    const declared: unknown = Reflect.getMetadata('design:type', document.prototype as object, name);
    if (declared === Number && /^-?\d+(\.\d+)?$/.test(String(text))) return [name, Number(text)];
    if (declared === Boolean && (text === 'true' || text === 'false')) return [name, text === 'true'];
    return [name, declared === Array ? [text].flat() : text];
  };
  return Object.fromEntries(Object.entries(texts).map(typed));
}
