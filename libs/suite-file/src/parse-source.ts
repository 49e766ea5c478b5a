import { Refusal } from '@greenroom/errors';
import { hasRepeatedKey, nestsWithin, parseExactly } from '@greenroom/json';
import { linesOfJson } from './json-positions.ts';
import { MAX_FILE_DEPTH, TOO_DEEP, type Source } from './source.ts';
import type { ScalarTyping } from './typing.ts';

/** Parses YAML or JSON. The YAML parser is loaded only when it is needed. */
export async function parseSource(file: string, text: string, typing: ScalarTyping = () => undefined): Promise<Source> {
  const json = parseJson(file, text);
  if (json) return json;
  const { parseYaml } = await import('./yaml-source.ts');
  return parseYaml(file, text, typing);
}

/** A fast path for plain JSON. It returns undefined for anything else, which the YAML parser then reads or refuses. */
function parseJson(file: string, text: string): Source | undefined {
  let value: unknown;
  try {
    value = parseExactly(text);
  } catch {
    return undefined;
  }
  if (!nestsWithin(value, MAX_FILE_DEPTH)) throw new Refusal('invalid', `${file}: ${TOO_DEEP}`);
  // JSON.parse keeps only the last of two equal keys, which could drop a scenario's criteria unseen.
  if (hasRepeatedKey(text, value)) return undefined;
  let lineOf: Source['lineOf'] | undefined;
  return { value, lineOf: (path) => (lineOf ??= linesOfJson(text))(path) };
}
