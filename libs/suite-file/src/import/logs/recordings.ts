import { basename } from 'node:path';
import { LabelledCriterion, RecordedConversation, type Gap } from '@greenroom/contracts';
import { isLiteral } from '@greenroom/definitions';
import { MOST_PROBLEMS, Refusal, refuseIfAny, within, type Problem } from '@greenroom/errors';
import { patternProblems } from '@greenroom/suite-validation';
import { validated } from '@greenroom/validation';
import { Notes } from '../converted.ts';
import { placeOf } from '../entries.ts';
import { ON_DISK, type Files } from '../files.ts';
import { conversationsIn, type Logged } from './conversations.ts';

/** Reads every conversation of the files, or refuses them with the line of each mistake. */
export async function readLogs<T>(
  paths: string[],
  { files, notes }: { files: Files; notes: Notes },
  convert: (recording: Record<string, unknown>, logged: Logged) => T | Promise<T>,
): Promise<T[]> {
  const results: T[] = [];
  const mistakes: string[] = [];
  for (const file of paths) {
    const conversations = await conversationsIn(file, await files.read(file), notes);
    if (!conversations.length) mistakes.push(`${file}: The file holds no conversation.`);
    for (const logged of conversations) {
      const { entry, recording } = logged;
      if (mistakes.length >= MOST_PROBLEMS) break;
      try {
        if (!recording) throw new Refusal('invalid', entry.mistake!);
        const id = recording.id ?? (paths.length > 1 ? `${basename(file)}:${entry.number}` : entry.number);
        results.push(await convert({ ...recording, id: typeof id === 'number' ? `${id}` : id }, logged));
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        const found = error.problems.map(({ path, message }) => `${path.join('.')}: ${message}`);
        mistakes.push(...(found.length ? found : [error.message]).map((mistake) => `${placeOf(entry)}: ${mistake}`));
      }
    }
  }
  if (mistakes.length) throw new Refusal('invalid', mistakes.join('\n'));
  return results;
}

export interface RecordingOptions {
  /** Asked of every conversation. */
  criteria?: object[];
  /** What every conversation records in full. */
  complete?: RecordedConversation['complete'];
}

const NO_ROUTES: Gap = {
  cause: 'not_visible',
  of: ['routing', 'handoffs'],
  message: 'A message log shows a route or a handoff only as a tool call. Check for that call instead.',
};

/** Refuses a mistake once, and not for each conversation. */
function sharedOf(criteria: object[]): LabelledCriterion[] {
  return criteria.map((given, index) => {
    const refusal = (path: Problem['path'], message: string) =>
      new Refusal('invalid', `${[`Criterion ${index + 1}`, ...path].join(', ')}: ${message}`);
    // Left as text, it would be a phrase that no agent ever says.
    if (isLiteral(given))
      throw refusal([], 'A log has no facts and no day of a run. Write the value in place of `{{…}}`.');
    try {
      return validated(LabelledCriterion, 'text' in given ? { ...given, shared: true } : given);
    } catch (error) {
      const [problem] = error instanceof Refusal ? error.problems : [];
      throw problem ? refusal(problem.path, problem.message) : error;
    }
  });
}

/** Conversations to grade. All are validated before any model is called. */
export async function readRecordings(
  paths: string[],
  { criteria = [], complete }: RecordingOptions,
  files = ON_DISK,
): Promise<{ conversations: RecordedConversation[]; notes: string[] }> {
  const notes = new Notes();
  const shared = sharedOf(criteria);
  const conversations = await readLogs(paths, { files, notes }, async (recording, { isOwnFormat }) => {
    const own = recording.criteria ?? [];
    const conversation = validated(RecordedConversation, {
      ...recording,
      criteria: Array.isArray(own) ? [...(own as unknown[]), ...shared] : own,
      complete: recording.complete ?? complete,
    });
    for (const [index, criterion] of conversation.criteria.entries()) {
      refuseIfAny(within(['criteria', index], await patternProblems(criterion)));
    }
    if (!isOwnFormat && conversation.complete?.some((kind) => kind !== 'tools')) conversation.gaps!.push(NO_ROUTES);
    return conversation;
  });
  return { conversations, notes: notes.list() };
}
