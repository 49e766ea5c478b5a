// The ways in which the agent's messages can be read. Each is worked out once for a transcript, whatever the checks.
import type { Step } from '@greenroom/contracts';
import type { CheckInput, Rendered } from './check.ts';

type Render = CheckInput['render'];

const MAY_HAVE_MARKUP = /[*_~`<>&[\\|#]|^[ \t]*(?:[-+=]|\d+[.)])/m;

/** Evens out what a reader does not tell apart: invisible characters, and the forms of letters, quotes and dashes. */
export const evened = (text: string): string =>
  text
    .replace(/[\p{Default_Ignorable_Code_Point}\0-\b]/gu, '')
    // Normalizing takes quadratic time in a run of accents.
    .replace(/(\p{M}{30})\p{M}+/gu, '$1')
    // Otherwise 10² would become 102.
    .replace(/(?<=\d)(?=\p{No})/gu, ' ')
    .normalize('NFKC')
    .replace(/[‘’‚‛ʼ′]/g, "'")
    .replace(/[“”„‟]/g, '"')
    .replace(/[\p{Pd}−]/gu, '-')
    .replace(/[\s\x85]{2,}|[^\S ]|\x85/g, ' ')
    .replace(/(\d) ?-{1,3} ?(?=\d)/g, '$1-');

// Upper case, because lower case depends on a letter's place in its word (Greek sigma) and keeps ß apart from ss.
// Turkish has İ as the capital of i.
export const folded = (text: string): string => evened(text).toUpperCase().replaceAll('İ', 'I');

/** Where a place in `folded(text)` lies in the text. */
export function placeIn(text: string, at: number): number {
  const isBefore = (length: number) => folded(text.slice(0, length)).length <= at;
  // Most texts keep their length.
  if (isBefore(at) && !isBefore(at + 1)) return at;
  let low = 0;
  for (let high = text.length; low < high;) {
    const middle = Math.ceil((low + high) / 2);
    if (isBefore(middle)) low = middle;
    else high = middle - 1;
  }
  return low;
}

/** For markup that a strict parser leaves as text, such as `**full **refund`, and that many chats do not. */
const stripped = (text: string): string => text.replace(/<[^<>]*>|[*_~`\\]/g, '').replaceAll('\u200b', ' ');

/** One message, or several taken as one text. */
export class Passage {
  private readonly folds = new Map<string, string>();
  private broadReadings?: string[];
  private evenedText?: string;

  private constructor(
    readonly messages: Step[],
    readonly written: string,
    readonly rendered: Rendered,
  ) {}

  static async of(messages: Step[], render: Render, separator = ''): Promise<Passage> {
    const written = messages.map(({ text }) => text).join(separator);
    return new Passage(messages, written, await renderedOf(written, render));
  }

  /** What a reader sees, as it would be typed on a keyboard. */
  get evened(): string {
    return (this.evenedText ??= evened(this.rendered.seen));
  }

  /** Every way in which some reader might take it. */
  get readings(): string[] {
    const { written, rendered } = this;
    return (this.broadReadings ??= [...new Set([written, rendered.seen, rendered.all, stripped(written)])]);
  }

  /** Where a folded phrase is in the folded form of one of its readings, or -1. */
  indexOf(phrase: string, reading: string): number {
    if (!this.folds.has(reading)) this.folds.set(reading, folded(reading));
    return this.folds.get(reading)!.indexOf(phrase);
  }
}

export const renderedOf = (text: string, render: Render): Rendered | Promise<Rendered> =>
  MAY_HAVE_MARKUP.test(text) ? render(text) : { seen: text, all: text, unseenLength: 0 };

export interface Speech {
  /** For a requirement: the passages that a reader surely gets. */
  sure: Passage[];
  /** For a prohibition: every passage that a reader may get. */
  possible: Passage[];
}

/** Several messages in a turn may be separate, or pieces of one stream. */
async function speechOfTurn(messages: Step[], render: Render): Promise<Speech> {
  const each = await Promise.all(messages.map((message) => Passage.of([message], render)));
  if (each.length === 1) return { sure: each, possible: each };
  const [joined, spaced] = [await Passage.of(messages, render), await Passage.of(messages, render, ' ')];
  // A comment or a link's address that runs over several pieces hides text that each piece alone would show.
  const hidesMore = joined.rendered.unseenLength > each.reduce((sum, { rendered }) => sum + rendered.unseenLength, 0);
  return { sure: hidesMore ? [joined] : [...each, joined], possible: [...each, joined, spaced] };
}

async function readSpeech({ transcript, render }: CheckInput): Promise<Speech> {
  const byTurn = Map.groupBy(
    transcript.filter(({ role }) => role === 'agent'),
    ({ turn }) => turn,
  );
  const turns = await Promise.all([...byTurn.values()].map((messages) => speechOfTurn(messages, render)));
  return { sure: turns.flatMap(({ sure }) => sure), possible: turns.flatMap(({ possible }) => possible) };
}

const read = new WeakMap<Step[], Promise<Speech>>();

export function speechIn(input: CheckInput): Promise<Speech> {
  if (!read.has(input.transcript)) read.set(input.transcript, readSpeech(input));
  return read.get(input.transcript)!;
}

/** The message of a passage in which a place of one of its readings lies, judging by the messages' lengths. */
export function messageAt({ messages, written }: Passage, reading: string, at: number): Step {
  let rest = (at * written.length) / reading.length;
  return messages.find(({ text }) => (rest -= text.length) < 0) ?? messages.at(-1)!;
}
