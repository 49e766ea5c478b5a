import { styleText } from 'node:util';
import { printable } from '@greenroom/reports';
import type { Schemas } from '@greenroom/sdk';
import { counted, titleOf as plainTitleOf } from '@greenroom/wording';

const MARKS = {
  passed: ['green', '✓'],
  failed: ['red', '✗'],
  unresolved: ['yellow', '?'],
  // A dash alone would not say what it means.
  not_applicable: ['gray', '– (not applicable)'],
} as const;

export const mark = (outcome?: keyof typeof MARKS): string =>
  outcome ? styleText(MARKS[outcome][0], MARKS[outcome][1]) : '…';

export const dim = (text: string): string => styleText('dim', text);

/** Untrusted text as one line of at most `most` characters, without control characters. */
export function oneLine(text: string, most = 200): string {
  const line = printable(text).replace(/\s+/g, ' ').trim();
  return line.length > most ? `${line.slice(0, most - 1)}…` : line;
}

export const toTheMinute = (time: string): string => oneLine(`${time.slice(0, 16).replace('T', ' ')}Z`);

/** A run's notices, made safe to print: those of an opened export are untrusted text. */
export const noticesOf = ({ notices }: { notices: string[] }): string[] =>
  notices.map((notice) => oneLine(notice, 1000));

export const titleOf = (conversation: Schemas['ConversationKey'], run?: Schemas['Run']): string =>
  oneLine(plainTitleOf(conversation, run), 300);

/** Warns of the evaluations that were only partly verified, if there are any. */
export function partlyCheckedLines({ notRecomputed, ofErased }: { notRecomputed: number; ofErased: number }): string[] {
  const caveat = 'whose checks were not recomputed: outcomes were derived from the recorded verdicts.';
  return [
    ...(notRecomputed ? [`Older scoring rules made ${counted(notRecomputed, 'evaluation')}, ${caveat}`] : []),
    ...(ofErased ? [`Erased scenarios account for ${counted(ofErased, 'evaluation')}, ${caveat}`] : []),
  ];
}
