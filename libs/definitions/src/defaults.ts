// How a scenario and its defaults add up. Nothing here has been validated yet, so a part of the wrong shape is passed on.
import type { Problem } from '@greenroom/errors';
import { isObject, type Json, type JsonObject } from '@greenroom/json';

type Path = Problem['path'];

/** A scenario's own fields, or one set of defaults, and where that is written. */
export interface Layer {
  fields: JsonObject;
  at: Path;
}

const childOf = (value: Json | undefined, key: Path[number]): Json | undefined =>
  typeof value === 'object' && value !== null && Object.hasOwn(value, key) ? (value as JsonObject)[key] : undefined;

const isCriteria = (path: Path) => path.length === 1 && path[0] === 'criteria';
const isRules = (path: Path) => path.length === 2 && path[0] === 'toolResponses';

const answersEveryCall = (rule: Json) =>
  isObject(rule) && rule.when == null && rule.whenState == null && rule.repeat !== 'none';

function merged(own: Json | undefined, fallback: Json | undefined, path: Path): Json | undefined {
  if (own === undefined) return fallback;
  // An empty `criteria:` must not switch the default checks off.
  if (own === null && isCriteria(path)) return fallback ?? null;
  if (Array.isArray(own) && Array.isArray(fallback)) {
    if (isCriteria(path)) return [...own, ...fallback];
    return isRules(path) && own.length && !own.some(answersEveryCall) ? [...own, ...fallback] : own;
  }
  if (!isObject(own) || !isObject(fallback)) return own;
  const keys = [...new Set([...Object.keys(fallback), ...Object.keys(own)])];
  return Object.fromEntries(
    keys.map((key) => [key, merged(childOf(own, key), childOf(fallback, key), [...path, key])!]),
  );
}

/** The first layer wins. Mappings merge at every depth, and criteria and a tool's rules add up, the nearest first. */
export const withDefaults = (layers: Layer[]): JsonObject =>
  layers.map(({ fields }) => fields).reduceRight((fallback, own) => merged(own, fallback, []) as JsonObject);

/** Where the part at this path of the result was written: in the layer that holds the most of that path. */
export function originAmong(layers: Layer[], path: Path): Path {
  let holders = layers.map(({ fields, at }) => ({ value: fields as Json | undefined, at }));
  for (const [depth, key] of path.entries()) {
    let place = key;
    const next = holders.flatMap(({ value, at }) => {
      const child = { value: childOf(value, place), at: [...at, place] };
      // The lists follow one another, so an item is in only one of them.
      if (Array.isArray(value) && typeof place === 'number')
        place = child.value === undefined ? place - value.length : -1;
      return child.value === undefined ? [] : [child];
    });
    if (!next.length) return [...holders[0]!.at, ...path.slice(depth)];
    holders = next;
  }
  return holders[0]!.at;
}
