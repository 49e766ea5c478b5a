import type { Evidence, Step } from '@greenroom/contracts';
import { searchTexts } from '@greenroom/regex';
import { byAbsence, cite, seen, undecided, type Finding } from './finding.ts';

/** The first agent message in which `indexIn` finds something. */
function search(transcript: Step[], indexIn: (text: string) => number): Evidence | undefined {
  for (const step of transcript) {
    const at = step.role === 'agent' ? indexIn(step.text) : -1;
    if (at >= 0) return cite(step, at);
  }
  return undefined;
}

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

export function says(phrase: string, expected: boolean, transcript: Step[]): Finding {
  const sought = plain(phrase);
  const evidence = search(transcript, (text) => plain(text).indexOf(sought));
  return evidence
    ? seen(expected, `The agent said "${phrase}".`, [evidence])
    : byAbsence(!expected, `The agent did not say "${phrase}".`);
}

export async function matches(pattern: string, transcript: Step[]): Promise<Finding> {
  const messages = transcript.filter(({ role }) => role === 'agent');
  const { found, fault } = await searchTexts(
    pattern,
    messages.map(({ text }) => text),
  );
  if (fault) return undecided(fault);
  return found
    ? seen(true, 'An agent message matches the pattern.', [cite(messages[found.index]!, found.at)])
    : byAbsence(false, 'No agent message matches the pattern.');
}
