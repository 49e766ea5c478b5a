import { LRUCache } from 'lru-cache';
import type { RE2JS } from 're2js';
import type { Evidence, Step } from '@greenroom/contracts';
import type { Criterion, Problem } from '@greenroom/documents';
import { byAbsence, cite, seen, type Finding } from './finding.ts';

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

const compiled = new LRUCache<string, RE2JS>({ max: 1000 });

/** RE2 takes time linear in the text, whatever the pattern. */
async function compile(pattern: string): Promise<RE2JS> {
  const regex = compiled.get(pattern) ?? (await import('re2js')).RE2JS.compile(pattern);
  compiled.set(pattern, regex);
  return regex;
}

/** For a criterion that no suite's review has seen. */
export async function patternProblems(criterion: Criterion): Promise<Problem[]> {
  try {
    if (criterion.matches) await compile(criterion.matches);
    return [];
  } catch (error) {
    return [{ path: ['matches'], message: `${(error as Error).message}. Use RE2 syntax.` }];
  }
}

export async function matches(pattern: string, transcript: Step[]): Promise<Finding> {
  const regex = await compile(pattern);
  const evidence = search(transcript, (text) => {
    const matcher = regex.matcher(text);
    return matcher.find() ? matcher.start() : -1;
  });
  return evidence
    ? seen(true, 'An agent message matches the pattern.', [evidence])
    : byAbsence(false, 'No agent message matches the pattern.');
}
