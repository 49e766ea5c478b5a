import { pino, type Logger as Pino } from 'pino';
import { observer } from '@greenroom/telemetry';

/** Structured logs, on standard error. Never log a secret or a message's text. */
export abstract class Logger {
  abstract debug: Pino['debug'];
  abstract info: Pino['info'];
  abstract warn: Pino['warn'];
  abstract error: Pino['error'];
}

export const createLogger = (level: string): Logger =>
  pino({ level, mixin: () => observer.logFields() }, process.stderr);
