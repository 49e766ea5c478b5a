import type { Schemas } from '@greenroom/sdk';

const DATE_TIME = new Intl.DateTimeFormat(undefined, {
  day: 'numeric',
  month: 'short',
  hour: 'numeric',
  minute: 'numeric',
});
export const dateTime = (time: string): string => DATE_TIME.format(new Date(time));

const COMPACT = new Intl.NumberFormat('en', { notation: 'compact', maximumFractionDigits: 1 });

export function tokens(usage: Schemas['Usage']): string {
  return `${COMPACT.format(Object.values(usage).reduce((sum, role) => sum + role.input + role.output, 0))} tokens`;
}

/** `CustomerSpoke` reads "Customer spoke". */
export const eventName = (type: string): string => type.replace(/\B[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
