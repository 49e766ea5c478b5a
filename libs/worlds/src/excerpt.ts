import { childOf, fitsIn, isObject, plainJson, type Json, type JsonObject } from '@greenroom/json';

const MOST_CHARACTERS = 12_000;
const MOST_IN_ONE_RECORD = 4000;

function scalarsIn(value: Json | undefined): string[] {
  if (typeof value === 'string' || typeof value === 'number') return [String(value)];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(scalarsIn) : [];
}

/**
 * As much of a state as a model is shown. A large one is cut down to its small parts and, of each large table, the
 * records that `mentions` name: by their key, or in a list by one of their fields. Earlier mentions go first.
 */
export function excerptOf(state: JsonObject, mentions: (Json | undefined)[]): { state: JsonObject; isWhole: boolean } {
  if (fitsIn(state, MOST_CHARACTERS)) return { state: plainJson(state), isWhole: true };
  const names = new Set(mentions.flatMap(scalarsIn));
  let room = MOST_CHARACTERS;
  const hasRoom = (value: Json) => fitsIn(value, MOST_IN_ONE_RECORD) && (room -= JSON.stringify(value).length) >= 0;
  const isNamed = (item: Json) => isObject(item) && Object.values(item).some((one) => names.has(scalarKey(one)));

  function namedIn(table: Json): Json | undefined {
    if (Array.isArray(table)) return table.filter((item) => isNamed(item) && hasRoom(item));
    if (!isObject(table)) return undefined;
    const records = Array.from(names, (name) => [name, childOf(table, name)] as const);
    return Object.fromEntries(records.filter(([, record]) => record !== undefined && hasRoom(record))) as JsonObject;
  }

  const isSmall = (part: Json) => fitsIn(part, MOST_IN_ONE_RECORD);
  const keys = new Set([...names, ...Object.keys(state)].filter((key) => Object.hasOwn(state, key)));
  const parts = Array.from(keys, (key) => {
    const part = state[key]!;
    if (room <= 0) return [key, undefined];
    return [key, isSmall(part) && hasRoom(part) ? part : namedIn(part)];
  });
  return { state: plainJson(Object.fromEntries(parts) as JsonObject), isWhole: false };
}

const scalarKey = (value: Json): string => (typeof value === 'object' ? '' : String(value));
