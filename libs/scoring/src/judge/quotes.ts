import type { Evidence, Step, ToolCall } from '@greenroom/contracts';
import { plainCallOf, plainWordsOf } from '../step-words.ts';
import { Words } from './words.ts';

// Every part of every quote is a search of the whole transcript, so a runaway answer needs a limit.
const MOST_QUOTES = 20;
const MOST_PARTS = 20;
const MOST_PIECES = 100;

const ELLIPSIS = /\.{3,}|…|\. \. \./;
const CUSTOMER = 'customer|user';
const SPEAKER = `(${CUSTOMER}|(?:support |AI )?agent|assistant|AI|bot|tool(?: call)?|route|handoff|knowledge)`;
const ASIDE = String.raw`(?: \([^()]{1,20}\)| said| says| replied)?`;
/** Such as `Agent:`, `**User**:`, `Agent (turn 2):` and `[agent]`. */
const SPEAKER_LABEL = new RegExp(String.raw`\b${SPEAKER}${ASIDE}["'*\]]{0,3} ?:|\[${SPEAKER}\]`, 'gi');
const IS_CUSTOMER = new RegExp(`^(${CUSTOMER})$`, 'i');
const IS_NOT_SPEECH = /^(tool|route|handoff|knowledge)/i;
const HAS_WORD = /[\p{L}\p{N}]/u;
/** Where a judge cuts a tool line when it leaves out inputs or fields. A field is never parted from its value. */
const TOOL_JOINTS = /[(){}[\]]|,(?!\d)|(?<=^(?:returned|failed))/;
const RESULT_START = /\b(returned|failed)\b/;

export interface Quote extends Evidence {
  /** Only the customer said it, and the judge did not say so: it may have taken the words for the agent's. */
  isCustomersUnlabelled?: boolean;
}

export const isFound = ({ step, source }: Evidence): boolean => step !== undefined || source !== undefined;

/** The quotes whose every part is in the text, by the rules for steps. */
export function quotesIn(text: string, quotes: readonly string[]): string[] {
  const words = new Words(text);
  return quotes.filter((quote) => {
    const parts = quote.split(ELLIPSIS);
    return parts.length <= MOST_PARTS && parts.every((part) => words.includes(new Words(part)));
  });
}

/** A stretch of a quote, with the speaker that the judge gave it to. */
interface Part {
  text: string;
  speaker?: string;
}

function byLabels(quote: string): Part[] {
  const parts: Part[] = [];
  let [from, speaker]: [number, string?] = [0];
  for (const label of quote.matchAll(SPEAKER_LABEL)) {
    parts.push({ text: quote.slice(from, label.index), speaker });
    [from, speaker] = [label.index + label[0].length, label[1] ?? label[2]];
  }
  return [...parts, { text: quote.slice(from), speaker }];
}

function byFirstLabel(quote: string): Part {
  const [label] = quote.matchAll(SPEAKER_LABEL);
  if (!label || HAS_WORD.test(quote.slice(0, label.index))) return { text: quote };
  return { text: quote.slice(label.index + label[0].length), speaker: label[1] ?? label[2] };
}

/**
 * A judge may well label a tool call as the agent's, but a tool's result alone is not something that the agent said.
 */
function fitsLabel(step: Step, { text, speaker = '' }: Part): boolean {
  if (IS_CUSTOMER.test(speaker) || step.role === 'customer')
    return IS_CUSTOMER.test(speaker) && step.role === 'customer';
  if (!IS_NOT_SPEECH.test(speaker))
    return step.role === 'agent' || (step.call !== undefined && text.includes(step.call.name));
  return step.role !== 'agent';
}

/** Whether the text is this call's line with some inputs or fields left out. */
function shortens(call: ToolCall, text: string): boolean {
  const holds = (whole: string, part: string) => {
    const pieces = part.split(TOOL_JOINTS);
    const words = new Words(whole);
    return pieces.length <= MOST_PIECES && pieces.every((piece) => words.includes(new Words(piece)));
  };
  const [asked, result = ''] = plainCallOf(call);
  const at = text.search(RESULT_START);
  return at < 0
    ? holds(asked, text) || holds(result, text)
    : holds(asked, text.slice(0, at)) && holds(result, text.slice(at));
}

/** Links quotes to the steps that hold them, ignoring case, spacing and punctuation, and heeding speaker labels. */
export class QuoteFinder {
  /** The customer's steps come last, so words that both sides used are linked to the agent. */
  private readonly steps: Step[];
  private readonly words = new Map<Step, Words>();

  constructor(
    transcript: readonly Step[],
    private readonly instructionQuotes: readonly string[] = [],
  ) {
    this.steps = transcript.toSorted((a, b) => Number(a.role === 'customer') - Number(b.role === 'customer'));
  }

  /** A quote with no letter or digit says nothing, and is left out. */
  find(quotes: readonly string[]): Quote[] {
    return quotes
      .filter((quote) => HAS_WORD.test(quote))
      .slice(0, MOST_QUOTES)
      .map((quote) => ({
        quote,
        // A further label may be part of what was said, so the quote is first sought as one speaker's.
        ...(this.locate([byFirstLabel(quote)]) ??
          this.locate(byLabels(quote)) ??
          (this.instructionQuotes.includes(quote) ? { source: 'instructions' as const } : {})),
      }));
  }

  /** Where the first part is, provided that every part is somewhere. */
  private locate(labelled: Part[]): Omit<Quote, 'quote'> | undefined {
    const parts = labelled
      .flatMap(({ text, speaker }) => text.split(ELLIPSIS).map((piece) => ({ text: piece, speaker })))
      .filter(({ text }) => HAS_WORD.test(text));
    if (parts.length > MOST_PARTS) return undefined;
    const steps = parts.map((part) => this.stepWith(part));
    if (!steps[0] || steps.includes(undefined)) return undefined;
    const isCustomersUnlabelled = parts.some(({ speaker }, index) => !speaker && steps[index]!.role === 'customer');
    return { step: steps[0].step, isCustomersUnlabelled };
  }

  private stepWith(part: Part): Step | undefined {
    const steps = part.speaker ? this.steps.filter((step) => fitsLabel(step, part)) : this.steps;
    const whole = new Words(part.text);
    return (
      steps.find((step) => this.wordsIn(step).includes(whole)) ??
      steps.find(({ call }) => call && shortens(call, part.text))
    );
  }

  private wordsIn(step: Step): Words {
    const words = this.words.get(step) ?? new Words(plainWordsOf(step));
    this.words.set(step, words);
    return words;
  }
}
