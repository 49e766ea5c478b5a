import { fileSafe } from './safe-text.ts';

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;', "'": '&#39;' };

/** XML or HTML in which all text is escaped. */
export class Markup {
  constructor(readonly source: string) {}
}

type Part = Markup | string | number | false | undefined | Part[];

function sourceOf(part: Part): string {
  if (part instanceof Markup) return part.source;
  if (Array.isArray(part)) return part.map(sourceOf).join('');
  if (part === undefined || part === false) return '';
  return fileSafe(String(part)).replace(/[&<>"']/g, (character) => ENTITIES[character]!);
}

/** A template whose every value is escaped, unless it is itself markup. */
export const markup = (literals: TemplateStringsArray, ...parts: Part[]): Markup =>
  new Markup(literals.map((literal, index) => literal + sourceOf(parts[index])).join(''));
