import { inspect } from 'node:util';
import { Refusal } from '@greenroom/errors';
import { printable } from '@greenroom/reports';
import { GreenroomError } from '@greenroom/sdk';

/** A refusal with each of its problems, or any other error with its stack. */
export function errorText(error: unknown): string {
  if (!(error instanceof Refusal || error instanceof GreenroomError)) return inspect(error);
  const lines = error.problems.map(({ path, message }) => `  ${path.length ? `${path.join('.')}: ` : ''}${message}`);
  return printable([error.message, ...lines].join('\n'));
}
