import type { Purpose, StoredRequest } from '@greenroom/contracts';
import { matchPrevious } from './match-previous.ts';
import { matchSteps } from './match-steps.ts';
import { MAX_BODY_LENGTH, type StepEvent } from './pieces.ts';
import type { RepeatedTexts, SharedText } from './repeated-texts.ts';

/** The most new text that the requests of one event hold. It keeps the event within what a cluster can store. */
export const MAX_NEW_TEXT = 2 ** 21;
const MAX_NAME_LENGTH = 200;

/** The texts that one run's requests share. */
export interface RunTexts {
  repeatedIn(purpose: Purpose): RepeatedTexts;
  /** Has the text stored. Gives nothing if it is known to be stored already. */
  store(shared: SharedText): Promise<unknown> | undefined;
}

type Sent = Omit<StoredRequest, 'purpose' | 'body'> & { body: string };

/** A provider's answer can hold anything where an id or a name belongs. */
const asName = (name: unknown) =>
  typeof name === 'string' ? name.slice(0, MAX_NAME_LENGTH).toWellFormed() : undefined;

/** Collects the requests of one conversation or one evaluation, in the form in which its events store them. */
export class RequestRecorder {
  private waiting: StoredRequest[] = [];
  private newText = 0;
  private writes: Promise<unknown>[] = [];
  private readonly previous: Partial<Record<Purpose, string>> = {};

  /** `events` are the attempt's. The list may grow. */
  constructor(
    private readonly texts: RunTexts,
    private readonly events: readonly StepEvent[],
  ) {}

  add(purpose: Purpose, { body, status, requestId, model }: Sent): void {
    const pieces = body.length <= MAX_BODY_LENGTH ? this.piecesOf(purpose, body) : undefined;
    this.previous[purpose] = pieces && body;
    this.waiting.push({ purpose, status, requestId: asName(requestId), model: asName(model), body: pieces });
  }

  /** The requests since the last call, for the next event to hold. */
  take(): StoredRequest[] | undefined {
    const taken = this.waiting;
    this.waiting = [];
    this.newText = 0;
    return taken.length ? taken : undefined;
  }

  /** Wait for this before committing requests, so that no event names a shared text that a crash could lose. */
  textsStored(): Promise<unknown> | undefined {
    return this.writes.length ? Promise.all(this.writes.splice(0)) : undefined;
  }

  private piecesOf(purpose: Purpose, body: string): StoredRequest['body'] {
    const previous = this.previous[purpose];
    const repeated = this.texts.repeatedIn(purpose);
    const store = (shared: SharedText) => {
      const write = this.texts.store(shared);
      if (write) this.writes.push(write);
    };
    let pieces = previous === undefined ? [body] : matchPrevious(body, previous);
    // Shared texts are replaced before steps. Otherwise a step that quotes the instructions would split them, and they
    // would not match.
    pieces = matchSteps(repeated.replaceKnown(pieces, store), this.events);

    const length = pieces.reduce((sum: number, piece) => sum + (typeof piece === 'string' ? piece.length : 0), 0);
    if (this.newText + length > MAX_NEW_TEXT) return undefined;
    this.newText += length;
    return repeated.replaceRepeated(pieces, store);
  }
}
