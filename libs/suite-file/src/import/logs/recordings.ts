import { basename } from 'node:path';
import { RecordedConversation } from '@greenroom/contracts';
import { MOST_PROBLEMS, Refusal, refuseIfAny, within } from '@greenroom/errors';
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

/** Conversations to grade. All are validated before any model is called. */
export async function readRecordings(
  paths: string[],
  { criteria = [], complete }: RecordingOptions,
  files = ON_DISK,
): Promise<{ conversations: RecordedConversation[]; notes: string[] }> {
  const notes = new Notes();
  const shared = criteria.map((one) => ('text' in one ? { ...one, shared: true } : one));
  const conversations = await readLogs(paths, { files, notes }, async (recording) => {
    const own = recording.criteria ?? [];
    const conversation = validated(RecordedConversation, {
      ...recording,
      criteria: Array.isArray(own) ? [...(own as unknown[]), ...shared] : own,
      complete: recording.complete ?? complete,
    });
    for (const [index, criterion] of conversation.criteria.entries()) {
      refuseIfAny(within(['criteria', index], await patternProblems(criterion)));
    }
    return conversation;
  });
  return { conversations, notes: notes.list() };
}
