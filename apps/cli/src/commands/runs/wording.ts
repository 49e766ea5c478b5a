import { styleText } from 'node:util';
import { ROLES } from '@greenroom/contracts';
import type { Schemas } from '@greenroom/sdk';
import { printable } from '../../terminal.ts';

const MARKS = { passed: ['green', '✓'], failed: ['red', '✗'], unresolved: ['yellow', '?'] } as const;

export const mark = (outcome?: keyof typeof MARKS): string =>
  outcome ? styleText(MARKS[outcome][0], MARKS[outcome][1]) : '…';

export const dim = (text: string): string => styleText('dim', text);

// toLocaleString would load ICU's number data, which takes longer than a small run does.
const grouped = (count: number) => String(count).replace(/\B(?=(\d{3})+$)/g, ',');

export const counted = (count: number, noun: string): string => `${grouped(count)} ${noun}${count === 1 ? '' : 's'}`;

export const tally = ({ passed, failed, unresolved }: Schemas['Counts']): string =>
  `${passed} passed, ${failed} failed, ${unresolved} unresolved`;

/** Anyone's text as one short, safe line. */
export function oneLine(text: string, most = 200): string {
  const line = printable(text).replace(/\s+/g, ' ').trim();
  return line.length > most ? `${line.slice(0, most - 1)}…` : line;
}

export function titleOf({ scenarioName, style, channel, repetition }: Schemas['ConversationKey']): string {
  const traits = [
    style !== 'calm' && style,
    channel !== 'chat' && channel,
    repetition > 1 && `repetition ${repetition}`,
  ];
  const named = traits.filter(Boolean).join(', ');
  return oneLine(scenarioName) + (named && ` (${named})`);
}

export function spendOf({ usage, cost }: Schemas['Spend']): string {
  const roles = ROLES.flatMap((role) => {
    const tokens = (usage[role]?.input ?? 0) + (usage[role]?.output ?? 0);
    return tokens ? `${role} ${grouped(tokens)}` : [];
  });
  return `Tokens: ${roles.join(', ') || 'none'}. Cost: ${cost === undefined ? 'unknown' : `$${cost.toFixed(4)}`}.`;
}
