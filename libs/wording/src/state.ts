import { pathInWords, type Json, type StatePath } from '@greenroom/json';
import { counted } from './numbers.ts';

const LONGEST_VALUE = 300;

/** As the API gives it. */
interface Change {
  path: StatePath;
  before?: unknown;
  after?: unknown;
}

/** A diff, with a line for each change: `~ orders.7.status: "pending" → "cancelled"`. `+` adds, and `-` removes. */
export function changesInWords(
  changes: readonly Change[],
  most = 20,
  show: (value: Json) => string = JSON.stringify,
): string[] {
  const shown = (value: unknown) => {
    const text = show(value as Json);
    return text.length > LONGEST_VALUE ? `${text.slice(0, LONGEST_VALUE).toWellFormed()}…` : text;
  };
  const lines = changes.slice(0, most).map(({ path, before, after }) => {
    const field = pathInWords(path);
    if (before === undefined) return `+ ${field}: ${shown(after)}`;
    return after === undefined ? `- ${field}: ${shown(before)}` : `~ ${field}: ${shown(before)} → ${shown(after)}`;
  });
  return changes.length > most ? [...lines, `and ${counted(changes.length - most, 'more change')}`] : lines;
}

/** Results then rest on a server that the record does not hold. */
export const sandboxNote = ({ sandbox }: { sandbox?: string }): string | undefined =>
  sandbox && `The sandbox at ${sandbox} answered the tools and kept the state.`;
