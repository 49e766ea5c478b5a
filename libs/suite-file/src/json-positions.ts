import type { Problem } from '@greenroom/errors';

const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"(\s*:)?|[{}[\],]|[^\s{}[\],"]+/g;

/** The line of each part of valid JSON, by its path as JSON. JSON.parse itself keeps no positions. */
export function linesOfJson(text: string): (path: Problem['path']) => number {
  const lines = new Map<string, number>();
  const path: Problem['path'] = [];
  let line = 1;
  let lineEnd = text.indexOf('\n');
  for (const { 0: token, 1: colon, index } of text.matchAll(TOKEN)) {
    for (; lineEnd >= 0 && lineEnd < index; line++) lineEnd = text.indexOf('\n', lineEnd + 1);
    const last = path.at(-1);
    if (token === '}' || token === ']') path.pop();
    else if (token === ',') path.splice(-1, 1, typeof last === 'number' ? last + 1 : '');
    else {
      if (colon) path.splice(-1, 1, JSON.parse(token.slice(0, -colon.length)) as string);
      const key = JSON.stringify(path);
      if (!lines.has(key)) lines.set(key, line);
      if (token === '{' || token === '[') path.push(token === '[' ? 0 : '');
    }
  }
  const lineOf = (wanted: Problem['path']): number =>
    lines.get(JSON.stringify(wanted)) ?? (wanted.length ? lineOf(wanted.slice(0, -1)) : 1);
  return lineOf;
}
