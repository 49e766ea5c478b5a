import { fileSafe } from './safe-text.ts';

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;' };
// An underscore inside a word, as in a tool's name, means nothing to Markdown.
const SYNTAX = /[\\`*[\]|~$#]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/gu;
// GitHub turns these into mentions, references, emoji and links even when escaped, so an invisible character is inserted.
const AUTOLINK_JOINTS = /(?<=@|#|GH-(?=\d)|:(?=[/a-z])|www(?=\.))/gi;
const WORD_JOINER = '\u2060';

/** Untrusted text as one line of Markdown that shows just that text. It must not start a line. */
export function markdownText(text: string, most = 500): string {
  const line = fileSafe(text).replace(/\s+/g, ' ').trim();
  return (line.length > most ? `${line.slice(0, most).toWellFormed()}…` : line)
    .replace(AUTOLINK_JOINTS, WORD_JOINER)
    .replace(SYNTAX, '\\$&')
    .replace(/[&<>]/g, (character) => ENTITIES[character]!);
}
