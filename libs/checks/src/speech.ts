import { byAbsence, seen, undecided, type CheckInput, type Checks, type Citation } from './check.ts';
import { folded, messageAt, placeIn, renderedOf, speechIn, type Passage } from './reading.ts';

/** A pattern that names a Markdown or HTML mark, as itself or in a class such as `[^*]`, is about the markup. */
const NAMES_MARKUP = /\\[*[\]|]|[`~]|\^#|(?<!\?P?)<|\[\^[^\]]{0,40}[*#]/;
/** A pattern from `^` to `$` says what a message must not hold as well, so nothing may be evened out for it. */
const IS_ANCHORED = /^(\(\?\w+\))?(\^|\\A).*(\$|\\z)$/s;

const cite = (passage: Passage, text: string, at: number): Citation => ({ ...messageAt(passage, text, at), text, at });

/** Quotes the text as it was written, unless markup hides the phrase there. */
function citePhrase(passage: Passage, phrase: string): Citation {
  const text = passage.readings.find((reading) => passage.indexOf(phrase, reading) >= 0)!;
  return cite(passage, text, placeIn(text, passage.indexOf(phrase, text)));
}

/** A phrase of invisible characters folds to nothing, which every text holds. */
async function findInvisible(phrase: string, input: CheckInput): Promise<Citation | undefined> {
  const passage = (await speechIn(input)).possible.find(({ written }) => written.includes(phrase));
  return passage && cite(passage, passage.written, passage.written.indexOf(phrase));
}

/** Finds a phrase in any reading. */
async function findBroadly(given: string, input: CheckInput): Promise<Citation | undefined> {
  const phrase = folded(given);
  if (!phrase) return findInvisible(given, input);
  const { possible } = await speechIn(input);
  const passage = possible.find((one) => one.readings.some((reading) => one.indexOf(phrase, reading) >= 0));
  return passage && citePhrase(passage, phrase);
}

/** Finds a phrase where a reader sees it. One that has markup of its own must be written so, with its words in sight. */
async function findNarrowly(given: string, input: CheckInput): Promise<Citation | undefined> {
  const phrase = folded(given);
  if (!phrase) return findInvisible(given, input);
  const words = folded((await renderedOf(given, input.render)).seen);
  const passage = (await speechIn(input)).sure.find((one) => {
    const shows = (text: string) => one.indexOf(text, one.rendered.seen) >= 0;
    return shows(phrase) || (one.indexOf(phrase, one.written) >= 0 && shows(words));
  });
  return passage && citePhrase(passage, phrase);
}

const saying = (phrase: string, expected: boolean, found: Citation | undefined) =>
  found
    ? seen(expected, `The agent said "${phrase}".`, [found])
    : byAbsence(!expected, `The agent did not say "${phrase}".`);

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

export const speechChecks = {
  says: {
    reads: 'speech',
    inWords: (phrase) => `says "${phrase}"`,
    run: async (phrase, input) => saying(phrase, true, await findNarrowly(phrase, input)),
  },

  neverSays: {
    reads: 'speech',
    inWords: (phrase) => `never says "${phrase}"`,
    run: async (phrase, input) => saying(phrase, false, await findBroadly(phrase, input)),
  },

  matches: {
    reads: 'speech',
    holds: 'regex',
    inWords: (pattern) => `says something that matches /${pattern}/`,
    async run(pattern, input) {
      const readingsOf = readingsFor(pattern);
      const { sure } = await speechIn(input);
      const readings = sure.flatMap((passage) => readingsOf(passage).map((text) => ({ passage, text })));
      const texts = readings.map(({ text }) => text);
      const { found, fault } = await input.searchTexts(pattern, texts);
      if (fault) return undecided(fault);
      if (!found) return byAbsence(false, 'No agent message matches the pattern.');
      const { passage, text } = readings[found.index]!;
      return seen(true, 'An agent message matches the pattern.', [cite(passage, text, found.at)]);
    },
  },
} satisfies Partial<Checks>;
