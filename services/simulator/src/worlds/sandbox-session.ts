import {
  changesBetween,
  isObject,
  MAX_DEPTH,
  nestsWithin,
  parsedIfJson,
  type Change,
  type JsonObject,
} from '@greenroom/json';
import type { LiveWorld, WorldAnswer, WorldText } from '@greenroom/worlds';
import { sandboxFault, type SandboxClient } from './sandbox-client.ts';

const MAX_CHANGES_MIB = 4;

function parseState(text: string): JsonObject {
  const state = parsedIfJson(text);
  if (isObject(state) && nestsWithin(state, MAX_DEPTH)) return state;
  throw sandboxFault('rejected', `The sandbox's state must be a JSON object, nested at most ${MAX_DEPTH} deep.`, true);
}

/** The changes between two states of a sandbox, if an event can hold them. */
export function recordableChanges(before: JsonObject, after: JsonObject): Change[] {
  const changes = changesBetween(before, after);
  if (JSON.stringify(changes).length <= MAX_CHANGES_MIB * 2 ** 20) return changes;
  throw sandboxFault('misbehaviour', `The sandbox's state changed by more than ${MAX_CHANGES_MIB} MiB at once.`);
}

/** A session of a sandbox, and a copy of its state. The sandbox does not say what a call changed, so the two are compared. */
export class SandboxSession implements LiveWorld {
  readonly origin = 'sandbox';
  readonly tools = [];
  state: JsonObject = {};
  /** As the sandbox last gave it. Most calls change nothing, and comparing texts is far cheaper than parsing one. */
  text = '';
  private queue: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly client: SandboxClient,
    private readonly id: string,
    private readonly signal?: () => AbortSignal | undefined,
  ) {}

  /** Reads the state for the first time. `known` is one that it may well be. */
  async begin(known?: { text: string; stored: WorldText }): Promise<void> {
    this.text = await this.client.state(this.id, this.signal?.());
    this.state = this.text === known?.text ? known.stored.state : parseState(this.text);
  }

  call(tool: string, input: JsonObject): Promise<WorldAnswer> {
    return this.inOrder(async () => {
      const answer = await this.client.call(this.id, tool, input, this.signal?.());
      return { ...answer, changes: await this.read() };
    });
  }

  /** What has changed since the state was last read. */
  catchUp(): Promise<Change[]> {
    return this.inOrder(() => this.read());
  }

  /** A suite with a sandbox is refused if a rule has a `set`, so there is never anything to apply. */
  apply(changes: Change[]): void {
    if (changes.length) throw sandboxFault('rejected', "A saved response's `set` cannot change a sandbox. Remove it.");
  }

  private async read(): Promise<Change[]> {
    const text = await this.client.state(this.id, this.signal?.());
    if (text === this.text) return [];
    const state = parseState(text);
    const changes = recordableChanges(this.state, state);
    Object.assign(this, { text, state });
    return changes;
  }

  private inOrder<T>(work: () => Promise<T>): Promise<T> {
    const done = this.queue.then(work);
    this.queue = done.catch(() => undefined);
    return done;
  }
}
