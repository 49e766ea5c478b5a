import { RecordedConversation } from '@greenroom/contracts';
import { MOST_PROBLEMS, Refusal, refuseIfAny, within } from '@greenroom/errors';
import { isObject, parseExactly } from '@greenroom/json';
import { readText } from '@greenroom/suite-file';
import { patternProblems } from '@greenroom/suite-validation';
import { validated } from '@greenroom/validation';

const ONE_A_LINE = 'Write each conversation as one JSON object on a line of its own.';

function parse(line: string): Record<string, unknown> {
  let value: unknown;
  try {
    value = parseExactly(line);
  } catch (error) {
    throw new Refusal('invalid', `${ONE_A_LINE} ${(error as Error).message}.`);
  }
  if (!isObject(value)) throw new Refusal('invalid', ONE_A_LINE);
  return value;
}

async function conversationOn(line: string, number: number, shared: string[]): Promise<RecordedConversation> {
  const { id = number, criteria: own = [], ...fields } = parse(line);
  const criteria = Array.isArray(own)
    ? [...(own as unknown[]), ...shared.map((text) => ({ text, shared: true }))]
    : own;
  const conversation = validated(RecordedConversation, {
    ...fields,
    id: typeof id === 'number' ? `${id}` : id,
    criteria,
  });
  for (const [index, criterion] of conversation.criteria.entries()) {
    refuseIfAny(within(['criteria', index], await patternProblems(criterion)));
  }
  return conversation;
}

/** Validates a whole JSON Lines file before any model is called, and refuses it with the line of each mistake. */
export async function readRecordings(file: string, sharedCriteria: string[]): Promise<RecordedConversation[]> {
  const conversations: RecordedConversation[] = [];
  const mistakes: string[] = [];
  for (const [index, line] of (await readText(file)).split('\n').entries()) {
    if (mistakes.length >= MOST_PROBLEMS) break;
    try {
      if (line.trim()) conversations.push(await conversationOn(line, index + 1, sharedCriteria));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      const found = error.problems.map(({ path, message }) => `${path.join('.')}: ${message}`);
      mistakes.push(...(found.length ? found : [error.message]).map((mistake) => `${file}:${index + 1}: ${mistake}`));
      // If the first line is not a JSON object, the file is not JSON Lines. Say so once, not for every line.
      if (!found.length && !conversations.length) break;
    }
  }
  if (mistakes.length) throw new Refusal('invalid', mistakes.join('\n'));
  if (!conversations.length) throw new Refusal('invalid', `${file}: The file holds no conversation.`);
  return conversations;
}
