import { STEP_ROLES, type Evidence, type Step } from '@greenroom/contracts';
import { wordsOf } from '../step-words.ts';

// Every part of every quote is a search of the whole transcript, so a runaway answer needs a limit.
const MOST_QUOTES = 20;
const MOST_PARTS = 20;

const ELLIPSIS = /\.{3,}|…|\. \. \./;
const SPEAKER = `(?:${STEP_ROLES.join('|')}|(?:support|AI) agent|assistant|user|AI|bot)`;
const ASIDE = String.raw`(?: \([^()]{1,20}\)| said| says| replied)?`;
/** Such as `Agent:`, `**User**:`, `Agent (turn 2):` and `[agent]`. */
const SPEAKER_LABEL = new RegExp(String.raw`\b${SPEAKER}${ASIDE}["'*\]]{0,3} ?:|\[${SPEAKER}\]`, 'i');
// The judge reads text as JSON strings, and may copy their escapes.
const NEITHER_LETTER_NOR_DIGIT = /\\+(?:[nrt]|u003c)?|[^\p{L}\p{N}\p{M}\\]+/gu;

const bare = (text: string): string => text.normalize('NFKC').replace(NEITHER_LETTER_NOR_DIGIT, '').toUpperCase();

/** Links quotes to the steps that hold them, ignoring case, spacing, punctuation and speaker labels. */
export class QuoteFinder {
  private readonly texts: string[];
  private bareTexts?: string[];

  constructor(private readonly transcript: readonly Step[]) {
    this.texts = transcript.map(wordsOf);
  }

  /** A quote with no letter or digit says nothing, and is left out. One that is found nowhere has no step. */
  evidenceFor(quotes: readonly string[]): Evidence[] {
    return quotes
      .filter((quote) => /[\p{L}\p{N}]/u.test(quote))
      .slice(0, MOST_QUOTES)
      .map((quote) => ({ quote, step: this.transcript[this.placeOf(quote)]?.step }));
  }

  /** Where the quote's first part is, provided that all its parts are somewhere. */
  private placeOf(quote: string): number {
    const verbatim = this.texts.findIndex((text) => text.includes(quote));
    if (verbatim >= 0) return verbatim;
    const parts = quote.split(ELLIPSIS);
    if (parts.length + quote.split(SPEAKER_LABEL).length > MOST_PARTS) return -1;
    const places = parts.flatMap((part) => {
      const whole = this.placesOf([part]);
      return whole.includes(-1) ? this.placesOf(part.split(SPEAKER_LABEL)) : whole;
    });
    return places.includes(-1) ? -1 : (places[0] ?? -1);
  }

  private placesOf(parts: string[]): number[] {
    const texts = (this.bareTexts ??= this.texts.map(bare));
    return parts
      .map(bare)
      .filter(Boolean)
      .map((part) => texts.findIndex((text) => text.includes(part)));
  }
}
