// What follows from where in a reply its paths found things.
import { keysOf, valuesAt, type Json } from '@greenroom/json';
import { ancestorsOf, type Match } from '@greenroom/json-path';
import { isThinking } from '../service/leftovers.ts';

export interface Placed<T> extends Pick<Match, 'location'> {
  item: T;
}

/** The list that holds each, and its index there. One that is in no list has its position for a list. */
const withLists = <T>(placed: Placed<T>[]) =>
  placed.map(({ location, item }, position) => {
    const depth = location.findIndex((key) => typeof key === 'number');
    if (depth < 0) return { list: position, index: 0, item };
    return { list: location.slice(0, depth).join('\0'), index: location[depth] as number, item };
  });

/** Whether all are in one list, so that their order is known. */
export function haveKnownOrder(placed: Placed<unknown>[]): boolean {
  const all = withLists(placed);
  return all.every(({ list }) => list === all[0]!.list);
}

/** Routes, calls and texts that come from one list are put in its order. All else keeps the order that it has. */
export function inListOrder<T>(placed: Placed<T>[]): T[] {
  const lists = Map.groupBy(withLists(placed), ({ list }) => list).values();
  return [...lists].flatMap((list) => list.sort((a, b) => a.index - b.index).map(({ item }) => item));
}

/**
 * The items that hold none of the matches, in `list` and in each list on the way to a match. Of one that an index
 * passes over, such as a second choice, only the text in the same place is given, if it has one.
 */
export function passedOver(root: Json, path: string, matches: Match[], list?: Json): Json[] {
  const keys = keysOf(path);
  const lists = new Map<Json, { read: Set<string>; rest?: string[] }>();
  for (const match of matches.filter(({ value }) => value !== null)) {
    for (const [depth, holder] of ancestorsOf(root, match).entries()) {
      // An object is a list only where the path ranges over its members. Elsewhere they are fields beside a text.
      const isRangedOver =
        !path.includes('..') && ((depth > 0 && holder === list) || (!path.includes('?') && keys[depth] === '*'));
      if (!Array.isArray(holder) && !isRangedOver) continue;
      const rest = /^-?\d+$/.test(keys[depth] ?? '') ? keys.slice(depth + 1) : undefined;
      if (!lists.has(holder)) lists.set(holder, { read: new Set(), rest });
      lists.get(holder)!.read.add(String(match.location[depth]));
    }
  }
  if (Array.isArray(list) && !lists.has(list)) lists.set(list, { read: new Set() });
  return [...lists].flatMap(([holder, { read, rest }]) => {
    return Object.entries(holder as Json[]).flatMap(([key, item]): Json[] => {
      if (read.has(key)) return [];
      const texts = rest ? valuesAt(item, rest).filter((text) => text !== null) : [];
      return !texts.length ? [item] : isThinking(item) ? [] : [texts];
    });
  });
}
