import { hash } from 'node:crypto';
import variant from '@jitl/quickjs-singlefile-mjs-release-sync';
import {
  newQuickJSWASMModuleFromVariant,
  newVariant,
  type QuickJSContext,
  type QuickJSHandle,
} from 'quickjs-emscripten-core';
import {
  changesBetween,
  childOf,
  fitsIn,
  MAX_DEPTH,
  nestsWithin,
  withValues,
  type Json,
  type JsonObject,
} from '@greenroom/json';
import { guest, type GuestCall, type GuestSummary } from './guest.ts';
import {
  MAX_MEMORY_MIB,
  MAX_RESULT_MIB,
  MAX_SECONDS,
  type CheckJob,
  type Exports,
  type Failure,
  type Returned,
  type ToolJob,
} from './jobs.ts';
import { snapshotOf } from './snapshot.ts';

const MIB = 2 ** 20;
const PAGES_PER_MIB = 16;
const FIRST_MEMORY_MIB = 16;
const STACK_BYTES = 512 * 1024;
const FILE_NAME = 'world.js';
/** A value that is smaller is copied into the engine whole. */
const MOST_COPIED = 1000;

/** A large list that lost one item comes back whole. The limit on changes applies once it has been compared. */
const MOST_ANSWERED = 40 * MIB;

const TOO_LONG = `ran for more than ${MAX_SECONDS} s`;
const TOO_MUCH_MEMORY = `took more than ${MAX_MEMORY_MIB} MiB of memory`;
const TOO_LARGE = `returned or changed more than ${MAX_RESULT_MIB} MiB`;

/** Node's types leave WebAssembly out. */
declare const WebAssembly: { Memory: new (pages: { initial: number; maximum: number }) => { buffer: ArrayBuffer } };

export class CodeFailure extends Error implements Failure {
  readonly failure: string;
  readonly line?: number;

  constructor(failure: string, line?: number) {
    super(failure);
    this.failure = failure;
    this.line = line;
  }
}

/** Time is this thread's own, so that a busy machine does not fail sound code. */
function cpuSeconds(): number {
  const { user, system } = process.threadCpuUsage();
  return (user + system) / 1e6;
}

const noonOf = (date: string) => Date.parse(`${date}T12:00:00Z`);

/**
 * One suite's code, loaded in a QuickJS of its own that has no way out but reading the state. Its memory is put back
 * before each call, so no call sees what another left in a variable, and no handle needs to be freed.
 * After anything is thrown, it must not be used again.
 */
export class Engine {
  readonly exports: Exports;
  private readonly context: QuickJSContext;
  private readonly memory: { buffer: ArrayBuffer };
  private readonly guest: QuickJSHandle;
  private readonly restore: () => void;
  /** The values that the guest reads lazily, by the numbers that it knows them by. */
  private containers: Json[] = [];
  private deadline?: number;
  private passedLimit?: string;

  static async load(source: string, date: string): Promise<Engine> {
    // QuickJS cannot count its own allocations in WebAssembly, so the limit is on the memory as a whole.
    const pages = { initial: FIRST_MEMORY_MIB * PAGES_PER_MIB, maximum: 2 * MAX_MEMORY_MIB * PAGES_PER_MIB };
    const memory = new WebAssembly.Memory(pages);
    const build = newVariant(variant, { wasmMemory: memory });
    return new Engine((await newQuickJSWASMModuleFromVariant(build)).newContext(), memory, source, date);
  }

  private constructor(context: QuickJSContext, memory: Engine['memory'], source: string, date: string) {
    this.context = context;
    this.memory = memory;
    context.runtime.setMaxStackSize(STACK_BYTES);
    context.runtime.setInterruptHandler(() => this.hasPassedLimit());
    const read = context.newFunction('read', (container, key) => {
      const text = this.read(context.getNumber(container), context.getString(key));
      return text === undefined ? undefined : context.newString(text);
    });
    const keys = context.newFunction('keys', (container) =>
      context.newString(JSON.stringify(Object.keys(this.containers[context.getNumber(container)] ?? {}))),
    );
    const makeGuest = this.unwrap(context.evalCode(`(${guest.toString()})`, 'greenroom.js', { strict: true }));
    this.guest = this.unwrap(context.callFunction(makeGuest, context.undefined, read, keys));
    this.ask('setClock', context.newNumber(noonOf(date)));

    const evaluation = this.unwrap(context.evalCode(source, FILE_NAME, { type: 'module' }));
    context.runtime.executePendingJobs();
    const module = context.getPromiseState(evaluation);
    if (module.type === 'pending') throw new CodeFailure('waits for something that never comes');
    this.exports = JSON.parse(context.getString(this.ask('load', this.unwrap(module)))) as Exports;
    this.restore = snapshotOf(memory);
  }

  /** Memory never shrinks, so an engine that has grown is not worth keeping. */
  get hasGrown(): boolean {
    return this.memory.buffer.byteLength > (MAX_MEMORY_MIB / 2) * MIB;
  }

  /** `given` holds the `state`, and whatever else a check may take. */
  call(job: ToolJob | CheckJob, given: JsonObject): Returned {
    const { context } = this;
    this.restore();
    this.containers = [given];
    this.deadline = undefined;
    const named =
      'tool' in job ? { tool: job.tool, input: job.input, watchesInputs: job.watchesInputs } : { check: job.check };
    const call: GuestCall = { ...named, now: noonOf(job.date), seed: hash('sha256', job.seed, 'buffer').readInt32LE() };
    this.ask('start', context.newString(JSON.stringify(call)));
    if (context.runtime.hasPendingJob()) context.runtime.executePendingJobs();
    const answer = context.getString(this.ask('finish', context.newNumber(MOST_ANSWERED)));
    if (this.hasPassedLimit()) throw new CodeFailure(this.passedLimit!);
    if (!answer) throw new CodeFailure(TOO_LARGE);

    const [summary = '', output = 'null', ...edits] = answer.split('\n');
    if (summary.length + output.length > MAX_RESULT_MIB * MIB) throw new CodeFailure(TOO_LARGE);
    const { error, isFatal, isPending, took, inputs } = JSON.parse(summary) as GuestSummary;
    if (isFatal) throw new CodeFailure(`could not go on: ${error === 'null' ? 'out of memory' : error}`);
    if (isPending) throw new CodeFailure('returned a promise that never settles');
    if (error !== undefined) return { error, changes: [], took, inputs };
    const returned = { output: JSON.parse(output) as Json, changes: changesIn(given, edits), took, inputs };
    if (!nestsWithin(returned, MAX_DEPTH)) throw new CodeFailure(`nested values more than ${MAX_DEPTH} deep`);
    if (JSON.stringify(returned.changes).length > MAX_RESULT_MIB * MIB) throw new CodeFailure(TOO_LARGE);
    return returned;
  }

  private read(container: number, key: string): string | undefined {
    const value = childOf(this.containers[container], key);
    if (value === undefined) return undefined;
    if (typeof value !== 'object' || fitsIn(value, MOST_COPIED)) return JSON.stringify(value);
    return `@${this.containers.push(value) - 1}${Array.isArray(value) ? `,${value.length}` : ''}`;
  }

  private hasPassedLimit(): boolean {
    const now = cpuSeconds();
    if (now > (this.deadline ??= now + MAX_SECONDS)) this.passedLimit ??= TOO_LONG;
    if (this.memory.buffer.byteLength > MAX_MEMORY_MIB * MIB) this.passedLimit ??= TOO_MUCH_MEMORY;
    return this.passedLimit !== undefined;
  }

  private ask(method: keyof ReturnType<typeof guest>, argument: QuickJSHandle): QuickJSHandle {
    return this.unwrap(this.context.callMethod(this.guest, method, [argument]));
  }

  private unwrap(result: { value?: QuickJSHandle; error?: QuickJSHandle }): QuickJSHandle {
    if (!result.error) return result.value!;
    if (this.hasPassedLimit()) throw new CodeFailure(this.passedLimit!);
    const thrown: unknown = this.context.dump(result.error);
    const { name = 'Error', message = JSON.stringify(thrown), stack = '' } = Object(thrown) as Partial<Error>;
    const line = stack.split(`${FILE_NAME}:`)[1];
    throw new CodeFailure(`threw ${name}: ${message.slice(0, 300)}`, line ? parseInt(line) : undefined);
  }
}

/** The guest says which values it may have replaced. Comparing them shows what really changed. */
function changesIn(given: JsonObject, edits: string[]) {
  const values = edits.map((line) => {
    const [path = '', json] = line.split('\t');
    return { path: JSON.parse(path) as string[], after: json ? (JSON.parse(json) as Json) : undefined };
  });
  return changesBetween(given.state as JsonObject, withValues(given, values).state as JsonObject);
}
