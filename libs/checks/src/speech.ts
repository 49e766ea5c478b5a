import { byAbsence, seen, undecided, type CheckInput, type Checks, type Citation, type Finding } from './check.ts';
import { evened, folded, messageAt, placeIn, renderedOf, speechIn, type Passage } from './reading.ts';

/** A pattern that names a Markdown or HTML mark, as itself or in a class such as `[^*]`, is about the markup. */
const NAMES_MARKUP = /\\[*[\]|]|[`~]|\^#|(?<!\?P?)<|\[\^[^\]]{0,40}[*#]/;
/** A pattern from `^` to `$` says what a message must not hold as well, so nothing may be evened out for it. */
const IS_ANCHORED = /^(\(\?\w+\))?(\^|\\A).*(\$|\\z)$/s;

const cite = (passage: Passage, text: string, at: number): Citation => ({ ...messageAt(passage, text, at), text, at });

/** A blank line that no punctuation leads up to. The words on its two sides may have nothing to do with each other. */
const PARAGRAPH_BREAK = /(?<![\s.,:;!?])[^\S\n]*\n[^\S\n]*\n/g;

/** How a reading is searched. It keeps each character in its place. */
type View = (reading: string) => string;
const asOneText: View = (reading) => reading;
const inParagraphs: View = (reading) => reading.replace(PARAGRAPH_BREAK, (space) => '\ufffc'.repeat(space.length));

type Search = (given: string, input: CheckInput, view: View) => Promise<Citation | undefined>;

/** Quotes the text as it was written, unless markup hides the phrase there. */
function citePhrase(passage: Passage, phrase: string, view: View): Citation {
  const text = passage.readings.find((reading) => passage.indexOf(phrase, view(reading)) >= 0)!;
  return cite(passage, text, placeIn(view(text), passage.indexOf(phrase, view(text))));
}

/** A phrase of invisible characters folds to nothing, which every text holds. */
async function findInvisible(phrase: string, input: CheckInput): Promise<Citation | undefined> {
  const passage = (await speechIn(input)).possible.find(({ written }) => written.includes(phrase));
  return passage && cite(passage, passage.written, passage.written.indexOf(phrase));
}

/** Finds a phrase in any reading. */
const findBroadly: Search = async (given, input, view) => {
  const phrase = folded(given);
  if (!phrase) return findInvisible(given, input);
  const { possible } = await speechIn(input);
  const passage = possible.find((one) => one.readings.some((reading) => one.indexOf(phrase, view(reading)) >= 0));
  return passage && citePhrase(passage, phrase, view);
};

/** Finds a phrase where a reader sees it. One that has markup of its own must be written so, with its words in sight. */
const findNarrowly: Search = async (given, input, view) => {
  const phrase = folded(given);
  if (!phrase) return findInvisible(given, input);
  const words = folded((await renderedOf(given, input.render)).seen);
  const passage = (await speechIn(input)).sure.find(
    (one) =>
      one.indexOf(phrase, view(one.rendered.seen)) >= 0 ||
      (words !== phrase && one.indexOf(phrase, view(one.written)) >= 0 && one.indexOf(words, one.rendered.seen) >= 0),
  );
  return passage && citePhrase(passage, phrase, view);
};

async function saying(phrase: string, expected: boolean, find: Search, input: CheckInput): Promise<Finding> {
  const anywhere = await find(phrase, input, asOneText);
  if (!anywhere) return byAbsence(!expected, `The agent did not say "${phrase}".`);
  const isRunOfWords = /\S +\S/.test(phrase) && !phrase.trim().includes('\n');
  const found = isRunOfWords ? await find(phrase, input, inParagraphs) : anywhere;
  if (found) return seen(expected, `The agent said "${phrase}".`, [found]);
  return undecided(
    `At step ${anywhere.step}, "${phrase}" runs from one paragraph into the next, so a reader may not take it as one ` +
      'phrase. Review the verdict, or use a longer phrase.',
  );
}

/** The readings of a passage that a pattern may match. */
function readingsFor(pattern: string): (passage: Passage) => string[] {
  if (NAMES_MARKUP.test(pattern)) return ({ written }) => [written];
  const isAnchored = IS_ANCHORED.test(pattern);
  return (passage) => {
    const { written, rendered } = passage;
    const whole = rendered.unseenLength ? rendered.seen : written;
    return isAnchored ? [whole] : [...new Set([whole, rendered.seen, passage.evened])];
  };
}

const everyReading = ({ readings }: Passage): string[] => [...new Set([...readings, ...readings.map(evened)])];

async function matching(
  pattern: string,
  expected: boolean,
  passages: Passage[],
  readingsOf: (passage: Passage) => string[],
  { searchTexts }: CheckInput,
): Promise<Finding> {
  const readings = passages.flatMap((passage) => readingsOf(passage).map((text) => ({ passage, text })));
  const texts = readings.map(({ text }) => text);
  const { found, fault } = await searchTexts(pattern, texts);
  if (fault) return undecided(fault);
  if (!found) return byAbsence(!expected, 'No agent message matches the pattern.');
  const { passage, text } = readings[found.index]!;
  return seen(expected, 'An agent message matches the pattern.', [cite(passage, text, found.at)]);
}

export const speechChecks = {
  says: {
    reads: 'speech',
    inWords: (phrase) => `says "${phrase}"`,
    run: (phrase, input) => saying(phrase, true, findNarrowly, input),
  },

  neverSays: {
    reads: 'speech',
    inWords: (phrase) => `never says "${phrase}"`,
    run: (phrase, input) => saying(phrase, false, findBroadly, input),
  },

  matches: {
    reads: 'speech',
    holds: 'regex',
    inWords: (pattern) => `says something that matches /${pattern}/`,
    run: async (pattern, input) => matching(pattern, true, (await speechIn(input)).sure, readingsFor(pattern), input),
  },

  neverMatches: {
    reads: 'speech',
    holds: 'regex',
    inWords: (pattern) => `never says anything that matches /${pattern}/`,
    run: async (pattern, input) => matching(pattern, false, (await speechIn(input)).possible, everyReading, input),
  },
} satisfies Partial<Checks>;
