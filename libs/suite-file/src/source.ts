import { Refusal, type Problem } from '@greenroom/errors';
import { MAX_DEPTH } from '@greenroom/json';

/** A document's value, and a way back to where each part of it was written. */
export interface Source {
  value: unknown;
  lineOf(path: Problem['path']): number;
}

/** Twice the limit for one value, since that value is itself nested inside the suite. */
export const MAX_FILE_DEPTH = 2 * MAX_DEPTH;
export const TOO_DEEP = `Nest values at most ${MAX_DEPTH} deep.`;

export const pathText = (path: Problem['path']) =>
  path.map((key, index) => (typeof key === 'number' ? `[${key}]` : index ? `.${key}` : key)).join('');

/** A refusal whose message has a `file:line` for each problem, in the order of the file. */
export function refusalWithLines(file: string, source: Source, problems: Pick<Problem, 'path' | 'message'>[]): Refusal {
  const lines = problems
    .map(({ path, message }) => ({
      line: source.lineOf(path),
      text: path.length ? `${pathText(path)}: ${message}` : message,
    }))
    .sort((a, b) => a.line - b.line);
  return new Refusal('invalid', lines.map(({ line, text }) => `${file}:${line}: ${text}`).join('\n'));
}
