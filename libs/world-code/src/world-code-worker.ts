import { parentPort } from 'node:worker_threads';
import { withChanges, type JsonObject } from '@greenroom/json';
import { CodeFailure, Engine } from './engine.ts';
import type { Exports, Failure, Job, Returned, ToThread } from './jobs.ts';

// The engine asks this thread for its time zone. Code must give the same result on every machine.
Date.prototype.getTimezoneOffset = () => 0;

interface Kept {
  text: string;
  state?: JsonObject;
  /** Code may read the date while it loads, so an engine serves one day. */
  loaded?: { engine: Engine; date: string };
}

const kept = new Map<string, Kept>();

async function run({ codeId, stateId, call }: Job): Promise<Returned | Exports | Failure> {
  const code = kept.get(codeId)!;
  const date = call?.date ?? new Date().toISOString().slice(0, 10);
  try {
    if (code.loaded?.date !== date) code.loaded = { engine: await Engine.load(code.text, date), date };
    const { engine } = code.loaded;
    if (!call) return engine.exports;

    const stored = stateId === undefined ? undefined : kept.get(stateId)!;
    const base = stored ? (stored.state ??= JSON.parse(stored.text) as JsonObject) : {};
    const given: JsonObject = { state: withChanges(base, call.changes) };
    if ('check' in call) {
      given.start = withChanges(base, call.changes.slice(0, call.startsAfter));
      given.transcript = call.transcript as JsonObject[];
    }
    const returned = engine.call(call, given);
    if (engine.hasGrown) code.loaded = undefined;
    return returned;
  } catch (error) {
    code.loaded = undefined;
    if (error instanceof CodeFailure) return { failure: error.failure, line: error.line };
    return { failure: `could not go on: ${(error as Error).message}` };
  }
}

async function handle(message: ToThread): Promise<void> {
  if ('keep' in message) kept.set(message.keep.id, { text: message.keep.text });
  else if ('drop' in message) kept.delete(message.drop);
  else parentPort!.postMessage(await run(message.job));
}

let queue = Promise.resolve();
parentPort!.on('message', (message: ToThread) => {
  queue = queue.then(() => handle(message));
});
