import { hasRepeatedKey, isObject, MAX_DEPTH, nestsWithin, parseExactly, type JsonObject } from '@greenroom/json';
import { textOf } from '../ui/files.ts';

export const MAX_STATE_MIB = 32;
const MAX_STATE_BYTES = MAX_STATE_MIB * 2 ** 20;
/** Indentation does not count towards the limit, so a file may be larger than its state. */
const MAX_FILE_BYTES = 4 * MAX_STATE_BYTES;

/** Throws an error that says what is wrong with the file. */
export async function stateIn(file: File): Promise<JsonObject> {
  const tooLarge = new Error(`A state holds at most ${MAX_STATE_MIB} MiB, and ${file.name} has more. Use a sandbox.`);
  if (file.size > MAX_FILE_BYTES) throw tooLarge;
  const text = await textOf(file);
  let state: unknown;
  try {
    state = parseExactly(text);
  } catch (cause) {
    throw new Error(`${file.name} is not JSON: ${(cause as Error).message}`, { cause });
  }
  if (!isObject(state)) throw new Error(`${file.name} must hold named fields, such as { "orders": … }.`);
  if (!nestsWithin(state, MAX_DEPTH)) throw new Error(`${file.name} nests more than ${MAX_DEPTH} levels.`);
  if (file.size > MAX_STATE_BYTES && new Blob([JSON.stringify(state)]).size > MAX_STATE_BYTES) throw tooLarge;
  if (hasRepeatedKey(text, state))
    throw new Error(`${file.name} names a field twice, so one of the two would be lost.`);
  return state;
}

/** Indented, unless that could make it too large to upload again. */
export function fileOf(state: object): Blob {
  const compact = JSON.stringify(state);
  return new Blob([compact.length > 2 ** 20 ? compact : JSON.stringify(state, null, 2), '\n']);
}
