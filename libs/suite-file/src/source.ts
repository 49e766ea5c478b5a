import { Refusal, type Problem } from '@greenroom/errors';
import { keysIn, MAX_DEPTH, nestsWithin, parseExactly } from '@greenroom/json';
import { linesOfJson } from './json-lines.ts';
import type { Typing } from './typing.ts';

/** A document's value, and a way back to where each part of it was written. */
export interface Source {
  value: unknown;
  lineOf(path: Problem['path']): number;
}

/** Room for a value of the greatest depth, at the deepest place of a suite. */
export const MAX_FILE_DEPTH = 2 * MAX_DEPTH;
export const TOO_DEEP = `Nest values at most ${MAX_DEPTH} deep.`;

export async function parseSource(file: string, text: string, typing: Typing = () => undefined): Promise<Source> {
  const json = parseJson(file, text);
  if (json) return json;
  const { parseYaml } = await import('./yaml-source.ts');
  return parseYaml(file, text, typing);
}

const STRING_OR_KEY = /"[^"\\]*(?:\\.[^"\\]*)*"(\s*:)?/g;

/** Plain JSON, read many times faster than as YAML. It gives way to the YAML parser for anything else. */
function parseJson(file: string, text: string): Source | undefined {
  let value: unknown;
  try {
    value = parseExactly(text);
  } catch {
    return undefined;
  }
  if (!nestsWithin(value, MAX_FILE_DEPTH)) throw new Refusal('invalid', `${file}: ${TOO_DEEP}`);
  // JSON.parse keeps only the last of two equal keys, which could drop a scenario's criteria unseen.
  let written = 0;
  for (const [, colon] of text.matchAll(STRING_OR_KEY)) if (colon) written++;
  if (written !== keysIn(value)) return undefined;
  let lineOf: Source['lineOf'] | undefined;
  return { value, lineOf: (path) => (lineOf ??= linesOfJson(text))(path) };
}

const pathText = (path: Problem['path']) =>
  path.map((key, index) => (typeof key === 'number' ? `[${key}]` : index ? `.${key}` : key)).join('');

/** A refusal whose message has a `file:line` for each problem, in the order of the file. */
export function located(file: string, source: Source, problems: Pick<Problem, 'path' | 'message'>[]): Refusal {
  const lines = problems
    .map(({ path, message }) => ({
      line: source.lineOf(path),
      text: path.length ? `${pathText(path)}: ${message}` : message,
    }))
    .sort((a, b) => a.line - b.line);
  return new Refusal('invalid', lines.map(({ line, text }) => `${file}:${line}: ${text}`).join('\n'));
}
