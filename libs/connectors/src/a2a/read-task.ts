import { hash } from 'node:crypto';
import { Role, TaskState, type Message, type Part, type Task } from '@a2a-js/sdk';
import type { Agent } from '@greenroom/definitions';
import { asText, type Json, type JsonObject } from '@greenroom/json';
import type { Redactor } from '@greenroom/models';
import type { Act, AttemptEvent } from '../connector.ts';
import { askApproval } from '../service/buttons.ts';
import { savedValue } from '../service/history.ts';
import { heldCalls, settle, type Step } from '../service/seen-calls.ts';
import { confirmationsIn } from './confirmations.ts';
import { PartReader, type Piece } from './read-parts.ts';

export type Result = Message | Task;

export const UNDER_WAY = [TaskState.TASK_STATE_SUBMITTED, TaskState.TASK_STATE_WORKING];

export const isTask = (result: Result): result is Task => !('messageId' in result);
export const stateOf = (task: Task) => task.status?.state ?? TaskState.TASK_STATE_UNSPECIFIED;

const digestOf = (value: unknown): string => hash('sha1', JSON.stringify(value), 'base64url').slice(0, 12);

/** A part's content as text, which only grows while the part is streamed. */
const textOf = ({ content }: Part): string =>
  content?.$case === 'raw' ? content.value.toString('latin1') : asText((content?.value ?? '') as Json);

export const wholeTextOf = ({ parts }: Piece): string => parts.map(textOf).join('');

const contentOf = ({ parts }: Piece): string =>
  digestOf(parts.map((part) => [textOf(part), Boolean(part.metadata?.adk_thought)]));

const MOST_CHARACTERS = 8_000_000;

interface Known extends Piece {
  id: string;
  place: 'history' | 'artifact' | 'status';
}

const ORDER = ['history', 'artifact', 'status'];

function wordsOf({ parts }: Piece): [thought: string, speech: string] {
  const words: [string, string] = ['', ''];
  for (const { content, metadata } of parts)
    if (content?.$case === 'text') words[metadata?.adk_thought ? 0 : 1] += content.value;
  return words;
}

/** Two words, or the end of a sentence. Less may be a piece that repeats the one before, as the zeros of 100 do. */
const MESSAGE = /\S\s+\S|\p{L}[.!?。！？]\s*$/u;

/** How many of the messages before this one were only the pieces of its words. */
function piecesBefore(at: number, all: Known[]): number {
  let [thought, speech] = wordsOf(all[at]!);
  if (!MESSAGE.test(thought + speech)) return 0;
  let count = 0;
  while (thought || speech) {
    const piece = all[at - ++count];
    if (
      piece?.place !== 'history' ||
      piece.metadata?.greenroom ||
      piece.parts.some(({ content }) => content?.$case !== 'text')
    )
      return 0;
    const [itsThought, itsSpeech] = wordsOf(piece);
    if (!(itsThought || itsSpeech) || !thought.endsWith(itsThought) || !speech.endsWith(itsSpeech)) return 0;
    thought = thought.slice(0, thought.length - itsThought.length);
    speech = speech.slice(0, speech.length - itsSpeech.length);
  }
  return count;
}

/** An agent whose model streams may send each few words as a message while it works, and then the whole. */
function withoutPieces<T extends Known>(all: T[]): T[] {
  const kept: T[] = [];
  for (let at = all.length - 1; at >= 0; at--) {
    kept.push(all[at]!);
    let count = piecesBefore(at, all);
    // A message that is only repeated may have pieces of its own.
    while (count === 1) count = piecesBefore(--at, all);
    at -= count;
  }
  return kept.reverse();
}

/** All that one turn's message or task has shown. A task that is polled may drop what it showed earlier. */
export class TaskReader {
  private readonly pieces: Known[] = [];
  private readonly latest = new Map<string, Known>();
  private readonly steps: number;
  private last?: Result;
  private characters = 0;

  constructor(
    private readonly agent: Agent,
    private readonly history: readonly AttemptEvent[],
    private readonly sentId: string,
  ) {
    this.steps = history.length;
  }

  /** Each poll may bring new parts, so the limit on one answer does not bound them all. */
  get isFull(): boolean {
    return this.characters > MOST_CHARACTERS;
  }

  add(result: Result): void {
    this.last = result;
    if (!isTask(result)) return this.keep({ ...result, id: result.messageId, place: 'status' });
    const { history, artifacts, status, metadata } = result;
    const sentAt = history.findIndex(({ messageId }) => messageId === this.sentId);
    const askedAt = sentAt < 0 ? history.findLastIndex(({ role }) => role === Role.ROLE_USER) : sentAt;
    for (const message of history.slice(askedAt + 1)) {
      const place = message.messageId === status?.message?.messageId ? 'status' : 'history';
      if (message.role !== Role.ROLE_USER) this.keep({ ...message, id: message.messageId, place });
    }
    for (const artifact of artifacts) this.keep({ ...artifact, id: artifact.artifactId, place: 'artifact' });
    // The task's own metadata may hold a report, and lasts from turn to turn as its artifacts do.
    if (metadata?.greenroom) this.keep({ id: digestOf(metadata.greenroom), place: 'artifact', parts: [], metadata });
    const { message } = status ?? {};
    if (message && message.messageId !== this.sentId) this.keep({ ...message, id: message.messageId, place: 'status' });
  }

  /** `native` is what the next turn needs if this task goes on. */
  read(redactor: Redactor, isBroken = false): { acts: Act[]; native: JsonObject } {
    const { agent, history, last } = this;
    const task = last && isTask(last) ? last : undefined;
    const goesOn = !isBroken && task && stateOf(task) === TaskState.TASK_STATE_INPUT_REQUIRED;
    // A task that asked for input goes on in the next turn, and then lists again all that it has made.
    const earlier = new Set(
      savedValue(history, 'taskId') === task?.id ? (savedValue(history, 'artifacts') as string[]) : [],
    );
    const pieces = this.pieces
      .map((piece) => ({ ...piece, content: contentOf(piece) }))
      .map((piece) => ({ ...piece, digest: digestOf([piece.id, piece.content]) }))
      .toSorted((a, b) => ORDER.indexOf(a.place) - ORDER.indexOf(b.place));

    const parts = new PartReader(agent, heldCalls(history), confirmationsIn(history).denied);
    const firstPlaces = new Map<string, Known['place']>();
    const fresh = pieces.filter(({ place, digest }) => place === 'status' || !earlier.has(digest));
    for (const piece of withoutPieces(fresh)) {
      // Google ADK, for one, gives its answer both as a message and as an artifact.
      const isCopy = (firstPlaces.get(piece.content) ?? piece.place) !== piece.place;
      if (!isCopy) firstPlaces.set(piece.content, piece.place);
      parts.add(isCopy ? { parts: [], metadata: piece.metadata } : piece);
    }

    const unapproved = [...parts.confirming.values()];
    // A2A has no tools of the client's, so a call that does not wait for the customer was run by the agent.
    const steps = parts.steps.map((step): Step =>
      'kind' in step || goesOn || step.wasHeld || unapproved.includes(step) ? step : { result: {}, ...step },
    );
    const { acts, open } = settle(steps, {
      agent,
      redactor,
      meanwhile: history.slice(this.steps),
      keepsOpen: () => Boolean(goesOn),
    });
    const held = open.length || savedValue(history, 'held') ? { held: open as unknown as JsonObject[] } : undefined;
    const going = goesOn ? { taskId: task.id, artifacts: pieces.map(({ digest }) => digest) } : { taskId: '' };
    const asked = goesOn ? [...parts.confirming].map(([id, call]) => [id, call.id]) : [];
    const confirming =
      asked.length || savedValue(history, 'confirming')
        ? { confirming: Object.fromEntries(asked) as JsonObject }
        : undefined;
    if (asked.length) acts.push(askApproval(unapproved));
    return { acts, native: { ...going, ...held, ...confirming } as JsonObject };
  }

  private keep({ id, place, parts, metadata }: Known): void {
    const piece = { id, place, parts, metadata: { greenroom: metadata?.greenroom as unknown } };
    const key = `${place === 'artifact'} ${id}`;
    const before = this.latest.get(key);
    const text = wholeTextOf(piece);
    if (before && text.startsWith(wholeTextOf(before))) Object.assign(before, piece);
    else {
      this.pieces.push(piece);
      this.latest.set(key, piece);
      this.characters += text.length + 100;
    }
  }
}
