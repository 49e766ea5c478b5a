import { gap, say } from './acts.ts';
import type { Act } from './connector.ts';

/** The tags that models put around their thinking. Mistral's are in square brackets. */
const TAG = /<(\/?)(?:think|thinking|thought|reasoning)>|\[(\/?)THINK\]/gi;
const TAG_OR_CODE = new RegExp(`${TAG.source}|${/```[^`]+```|`{1,3}[^`\n]+`{1,3}/.source}`, 'gi');
/** One message in Harmony, the format of gpt-oss, up to its end or the next one's start. */
const HARMONY =
  /(?:<\|start\|>[^<]{0,200})?<\|channel\|>(.{0,200}?)<\|message\|>(.*?)(<\|(?:end|return|call)\|>|(?=<\|(?:start|channel)\|>)|$)/gs;
/** The same, from a server that drops the special tokens. */
const BARE_HARMONY = /^analysis(.*?)assistantfinal/s;
/** A reply with more tags than this is left unsplit from there on, so that it cannot become a million acts. */
const MOST_TAGS = 20;

const IN_DOUBT =
  'A reply has a thinking tag in the middle or without its pair, so it is unclear what the customer would see. ' +
  'Have the agent send its thinking apart from its message, or in one closed block at the start.';

export const thought = (text: string): Act => ({ kind: 'thought', text });

/** Puts thinking tags around all but the channels that are meant for the customer. */
function fromHarmony(message: string): string {
  if (!message.includes('<|channel|>')) return message.replace(BARE_HARMONY, '<think>$1</think>');
  const tagged = message.replace(HARMONY, (whole: string, channel: string, text: string, end: string, at: number) => {
    if (/^\s*(final\b|commentary\s*$)/.test(channel) && end !== '<|call|>') return text;
    return `<think>${text}${end || at + whole.length < message.length ? '</think>' : ''}`;
  });
  // What is left ends a message whose start was in the prompt.
  return tagged.replaceAll('<|end|>', '</think>');
}

/** Code shows a tag to the reader. But what looks like code may also span the end of a block that the template opened. */
function showsItsTags(code: string): boolean {
  const [first] = code.matchAll(TAG);
  return !first || !(first[1] || first[2]) || code.replaceAll('`', '').trim() === first[0];
}

/** The next thinking tag that is not quoted as code. Thinking is not Markdown, so nothing is quoted there. */
function nextTag(message: string, from: number, isThinking: boolean): RegExpExecArray | null {
  const pattern = new RegExp(isThinking ? TAG : TAG_OR_CODE);
  pattern.lastIndex = from;
  let found = pattern.exec(message);
  while (found?.[0].startsWith('`')) {
    if (!showsItsTags(found[0])) return nextTag(message, found.index, true);
    found = pattern.exec(message);
  }
  return found;
}

/**
 * Splits one whole message into speech and thought. Two forms are certainly thought: closed blocks at its start, and
 * all before a first `</think>` that begins a line, which is what arrives when the chat template opens the block.
 * Text that any other tag marks may or may not reach the customer. It is kept as thought, so that it cannot satisfy
 * `says`, and is a gap, so that it cannot escape `neverSays`.
 */
export function spoken(written: string): Act[] {
  const message = fromHarmony(written);
  if (message.search(TAG) < 0) return [say(message)];
  const acts: Act[] = [];
  const add = (act: typeof say, text: string) => text.trim() && acts.push(act(text.trim()));
  let [from, tags, isOpen, isInDoubt] = [0, 0, false, false];
  for (let found; (found = nextTag(message, from, isOpen));) {
    const { 0: tag, 1: slash, 2: bracketSlash, index } = found;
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
