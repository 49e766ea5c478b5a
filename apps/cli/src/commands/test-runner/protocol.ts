// What `greenroom test-runner` and the kits' test helpers say to each other, as JSON Lines on its standard input and
// output. The helper sends a Request, answers each `turn`, and is sent `results` or an `error` last. Closing the input
// cancels the run.
import type { JsonObject } from '@greenroom/json';
import { Decimal, Duration, Flag, Name, Text, Texts, Whole } from '@greenroom/validation';

export class Request {
  /** Such as `vitest`. */
  @Name()
  runner!: string;

  @Text({ list: true })
  scenarios!: string[];

  @Text({ optional: true, filled: true })
  dataDir?: string;

  @Duration({ optional: true })
  timeout?: string;

  @Flag({ optional: true })
  full?: boolean;

  @Whole({ optional: true, min: 1 })
  repeat?: number;

  @Whole({ optional: true, min: 1 })
  concurrency?: number;

  @Texts({ optional: true })
  labels?: Record<string, string>;

  @Whole({ optional: true, min: 1 })
  maxTokens?: number;

  @Decimal({ optional: true })
  maxCost?: number;
}

/** What the function returned for a turn, or what it threw. */
export interface Answer {
  id: number;
  reply?: unknown;
  error?: { message: string; stack: string };
}

export type Result = { passed: true } | { passed: false; message: string };

export type Message =
  | { type: 'scenarios'; scenarios: { id: string; title: string; group?: string }[] }
  | { type: 'turn'; id: number; turn: JsonObject }
  | { type: 'results'; results: Record<string, Result> }
  | { type: 'error'; message: string };

export const send = (message: Message): void => void process.stdout.write(`${JSON.stringify(message)}\n`);
