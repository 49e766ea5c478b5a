import { JsonTooLarge, keysIn, parseBounded, type JsonObject } from '@greenroom/json';

/** Rejects a model's answer. The message tells the model, and then the user, what was wrong with it. */
export class Unreadable extends Error {
  override name = 'Unreadable';
}

const THINK_TAG = '(think|thinking|thought|reasoning)';
const THINKING = new RegExp(String.raw`^(?:\s*[<[]${THINK_TAG}[>\]][^]*?(?:[<[]/\1[>\]]|$))+`, 'i');
/** Some chat templates open the think block in the prompt, so that an answer holds only its end. */
const END_OF_THINKING = new RegExp(String.raw`[<[]/${THINK_TAG}[>\]]`, 'i');

/** The index of the quote that closes the string opened at `start`, or the text's length. */
function endOfString(text: string, start: number): number {
  let at = start + 1;
  while (at < text.length && text[at] !== '"') at += text[at] === '\\' ? 2 : 1;
  return at;
}

/** Every outermost `{…}` in the text, with the number of keys written in it. */
function objectsIn(text: string): { source: string; keys: number }[] {
  const objects = [];
  let [depth, start, keys] = [0, 0, 0];
  for (let at = 0; at < text.length; at++) {
    const character = text[at];
    if (character === '{') {
      if (depth++ === 0) [start, keys] = [at, 0];
    } else if (depth === 0) continue;
    else if (character === '"') at = endOfString(text, at);
    else if (character === ':') keys++;
    else if (character === '}' && --depth === 0) objects.push({ source: text.slice(start, at + 1), keys });
  }
  if (depth > 0) throw new Unreadable('Its JSON object is not closed.');
  return objects;
}

function parse(source: string): { value: JsonObject; keys: number } {
  try {
    const value = parseBounded(source, JSON.parse) as JsonObject;
    return { value, keys: keysIn(value) };
  } catch (error) {
    throw new Unreadable(error instanceof JsonTooLarge ? `It ${error.message}.` : 'It is not valid JSON.');
  }
}

/**
 * Finds the one JSON object in an answer, past a think block, a code fence or a sentence. It never chooses between
 * two objects or two values of a key, because the choice could turn a fail into a pass.
 */
export function findJsonAnswer(answer: string): { value: JsonObject; source: string } {
  const text = answer.replace(THINKING, '');
  const [first, ...others] = objectsIn(text);
  if (!first) throw new Unreadable(answer.trim() ? 'It holds no JSON object.' : 'It is empty.');
  if (others.some(({ source }) => source !== first.source)) throw new Unreadable('It holds several JSON objects.');
  const { source } = first;
  const rest = text.slice(text.lastIndexOf(source) + source.length);
  if (END_OF_THINKING.test(rest)) throw new Unreadable('Its only JSON object is a draft in a think block.');
  const { value, keys } = parse(source);
  if (keys !== first.keys) throw new Unreadable('It gives a key twice.');
  return { value, source };
}

export const readJsonAnswer = (answer: string): JsonObject => findJsonAnswer(answer).value;
