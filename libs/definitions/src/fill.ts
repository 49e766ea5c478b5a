// The walk that fills a scenario's placeholders. Tables use it when a suite is read, facts and dates when it is played.
import type { Problem } from '@greenroom/errors';
import { asText, isObject, onlyPlaceholderIn, replacePlaceholders, type Json } from '@greenroom/json';
import { holdsTextAt } from '@greenroom/validation';
import { Scenario } from './scenario.ts';

type Path = Problem['path'];

export interface Filling {
  /** What a text that is only the placeholder becomes, where any type may stand. */
  value: Json;
  /** How it reads in a text. Default: the value, as JSON unless it is text. */
  text?: string;
  /** As a whole pattern it is a regex itself. Otherwise a regex matches it literally. */
  mayBePattern?: boolean;
}

/**
 * Gives nothing for a name that stays as it is written. `isTyped` says that the placeholder stands alone, where any
 * type may. The path is only valid during the call.
 */
export type LookUp = (name: string, path: Readonly<Path>, isTyped: boolean) => Filling | undefined;

const PATTERN_KEYS = new Set<unknown>(['matches', 'neverMatches', '$regex']);

const isPattern = (path: Path) => PATTERN_KEYS.has(path.at(-1)) && (path.at(-1) === '$regex' || path[0] === 'criteria');

/** `RegExp.escape` writes `\u` escapes, which RE2 does not have. */
const escapedForRegex = (text: string) => text.replace(/[\\^$.*+?()[\]{}|-]/g, '\\$&');

const isCriterion = (path: Path) => path[0] === 'criteria' && path.length === 2;

/** A criterion that is a bare string is its wording. */
const holdsText = (path: Path) => holdsTextAt(Scenario, path) || isCriterion(path);

/** Fills every text and key of a scenario, or of its part at `at`. What is put in is not read again. */
export function fill<T>(part: T, lookUp: LookUp, at: Path = []): T {
  const path = [...at];
  const textOf = ({ value, text = asText(value) }: Filling) => text;
  const inText = (text: string, escape = (plain: string) => plain) =>
    replacePlaceholders(text, (name) => {
      const filling = lookUp(name, path, false);
      return filling && escape(textOf(filling));
    });

  function inValue(text: string): Json {
    const name = onlyPlaceholderIn(text);
    if (name === undefined) return inText(text, isPattern(path) ? escapedForRegex : undefined);
    const isText = isPattern(path) || holdsText(path);
    const filling = lookUp(name, path, !isText);
    if (!filling) return text;
    if (isPattern(path)) return filling.mayBePattern ? textOf(filling) : escapedForRegex(textOf(filling));
    const { value } = filling;
    // A case may also give a whole script or a whole criterion.
    const isWhole = Array.isArray(value) ? holdsText([...path, 0]) : isObject(value) && isCriterion(path);
    return isText && !isWhole ? textOf(filling) : value;
  }

  function below(key: string | number, value: unknown): unknown {
    path.push(key);
    const filled = walk(value);
    path.pop();
    return filled;
  }

  function walk(value: unknown): unknown {
    if (typeof value === 'string') return value.includes('{{') ? inValue(value) : value;
    if (Array.isArray(value)) return value.map((item, index) => below(index, item));
    if (!isObject(value)) return value;
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [inText(key), below(key, item)]));
  }

  return walk(part) as T;
}
