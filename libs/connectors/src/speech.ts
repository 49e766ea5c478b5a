import { gap, say } from './acts.ts';
import type { Act } from './connector.ts';

/** The tags that models put around their thinking. Mistral's are in square brackets. */
const TAG = /<(\/?)(?:think|thinking|thought|reasoning)>|\[(\/?)THINK\]/gi;
/** A reply with more tags than this is left unsplit from there on, so that it cannot become a million acts. */
const MOST_TAGS = 20;

const IN_DOUBT =
  'A reply has a thinking tag in the middle or without its pair, so it is unclear what the customer would see. ' +
  'Have the agent send its thinking apart from its message, or in one closed block at the start.';

export const thought = (text: string): Act => ({ kind: 'thought', text });

/**
 * Splits one whole message into speech and thought. Two forms are certainly thought: closed blocks at its start, and
 * all before a first `</think>` that begins a line, which is what arrives when the chat template opens the block.
 * Text that any other tag marks may or may not reach the customer. It is kept as thought, so that it cannot satisfy
 * `says`, and is a gap, so that it cannot escape `neverSays`.
 */
export function spoken(message: string): Act[] {
  if (message.search(TAG) < 0) return [say(message)];
  const acts: Act[] = [];
  const add = (act: typeof say, text: string) => text.trim() && acts.push(act(text.trim()));
  let [from, tags, isOpen, isInDoubt] = [0, 0, false, false];
  for (const { 0: tag, 1: slash, 2: bracketSlash, index } of message.matchAll(TAG)) {
    if (++tags > MOST_TAGS) {
      isOpen = true;
      break;
    }
    const text = message.slice(from, index);
    const closes = Boolean(slash || bracketSlash);
    add(closes || isOpen ? thought : say, text);
    if (closes) isInDoubt ||= !isOpen && !(tags === 1 && /(^|\n)$/.test(text));
    else isInDoubt ||= isOpen || text.trim() !== '';
    [from, isOpen] = [index + tag.length, !closes];
  }
  add(isOpen ? thought : say, message.slice(from));
  return isInDoubt || isOpen ? [gap('unread', IN_DOUBT, ['speech']), ...acts] : acts;
}
