import type { Step } from '@greenroom/contracts';
import { byAbsence, seen, undecided, type Checks, type Finding } from './check.ts';

const messagesIn = (transcript: Step[]) => transcript.filter(({ role }) => role === 'agent');

// Upper case, because lower case depends on a letter's place in its word (Greek sigma) and keeps ß apart from ss.
// Turkish has İ as the capital of i.
// Models write typographic quotes, hyphens and spaces, which must not slip past a phrase typed on a keyboard.
const plain = (text: string): string =>
  text
    .normalize()
    .toUpperCase()
    .replaceAll('İ', 'I')
    .replace(/[‘’]/g, "'")
    .replace(/[“”]/g, '"')
    .replace(/[\u2010\u2011]/g, '-')
    .replace(/[\u00a0\u2000-\u200a\u202f]/g, ' ');

function says(phrase: string, expected: boolean, transcript: Step[]): Finding {
  const sought = plain(phrase);
  for (const message of messagesIn(transcript)) {
    const at = plain(message.text).indexOf(sought);
    if (at >= 0) return seen(expected, `The agent said "${phrase}".`, [{ ...message, at }]);
  }
  return byAbsence(!expected, `The agent did not say "${phrase}".`);
}

export const speechChecks = {
  says: {
    reads: 'speech',
    inWords: (phrase) => `says "${phrase}"`,
    forbidsSteps: () => false,
    run: (phrase, { transcript }) => says(phrase, true, transcript),
  },

  neverSays: {
    reads: 'speech',
    inWords: (phrase) => `never says "${phrase}"`,
    forbidsSteps: () => false,
    run: (phrase, { transcript }) => says(phrase, false, transcript),
  },

  matches: {
    reads: 'speech',
    holds: 'regex',
    inWords: (pattern) => `says something that matches /${pattern}/`,
    forbidsSteps: () => false,
    async run(pattern, { transcript, searchTexts }) {
      const messages = messagesIn(transcript);
      const texts = messages.map(({ text }) => text);
      const { found, fault } = await searchTexts(pattern, texts);
      if (fault) return undecided(fault);
      return found
        ? seen(true, 'An agent message matches the pattern.', [{ ...messages[found.index]!, at: found.at }])
        : byAbsence(false, 'No agent message matches the pattern.');
    },
  },
} satisfies Partial<Checks>;
