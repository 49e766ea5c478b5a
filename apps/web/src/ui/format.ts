import type { Schemas } from '@greenroom/sdk';

export const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

export const count = (amount: number, noun: string, plural = `${noun}s`): string =>
  `${amount.toLocaleString('en')} ${amount === 1 ? noun : plural}`;

export const joined = (...parts: (string | false | undefined | 0)[]): string => parts.filter(Boolean).join(' · ');

const MOMENT = new Intl.DateTimeFormat(undefined, {
  day: 'numeric',
  month: 'short',
  hour: 'numeric',
  minute: 'numeric',
});
export const moment = (time: string): string => MOMENT.format(new Date(time));

export function duration(ms: number): string {
  if (ms < 1000) return `${Math.round(ms)} ms`;
  const seconds = Math.round(ms / 1000);
  return seconds < 60 ? `${(ms / 1000).toFixed(1)} s` : `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
}

/** Rounded down, so that only a clean sweep reads 100%. The nudge is for 0.57 × 100, which falls just short of 57. */
export const percent = (part: number, whole: number): string => `${Math.floor((part * 100) / whole + 1e-9)}%`;

export const score = (value: number): string => `${Number(value.toFixed(1))}/10`;

export const versionName = (number: number | undefined): string => (number ? `Version ${number}` : 'Draft');

const COMPACT = new Intl.NumberFormat('en', { notation: 'compact', maximumFractionDigits: 1 });

export function tokens(usage: Schemas['Usage']): string {
  return `${COMPACT.format(Object.values(usage).reduce((sum, role) => sum + role.input + role.output, 0))} tokens`;
}

export function cost(dollars: number | undefined): string {
  if (dollars === undefined) return 'cost unknown';
  return dollars > 0 && dollars < 0.01 ? 'under $0.01' : `$${dollars.toFixed(2)}`;
}

/** `CustomerSpoke` reads "Customer spoke". */
export const eventName = (type: string): string => type.replace(/\B[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
