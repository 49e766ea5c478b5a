import { Cell } from '@greenroom/definitions';
import { refuseIfAny, type Problem } from '@greenroom/errors';
import { isObject } from '@greenroom/json';

const VARIABLE = /\$(\$?)\{([A-Za-z_]\w*)(?::-([^{}]*))?\}/g;
const VARIABLE_IN_CAPITALS = /\$(\$?)\{([A-Z_][A-Z\d_]*)(?::-([^{}]*))?\}/g;
/** These often hold text pasted from real conversations, where `${amount}` is literal. Only `${CAPITALS}` expand there. */
const PASTED_FIELDS = new Set<string | number>(['script', 'toolResponses', 'with']);

/** The same, but only as a scenario's own keys: an agent's request may well have a `history`. */
const PASTED_SCENARIO_FIELDS = new Set<unknown>(['history', 'cases', 'state']);

const scenarioFieldOf = (path: Problem['path']) =>
  path[0] === 'scenarios' ? path[2] : path[0] === 'defaults' ? path[1] : undefined;

const variableAt = (path: Problem['path']) =>
  path.some((key) => PASTED_FIELDS.has(key)) ||
  PASTED_SCENARIO_FIELDS.has(scenarioFieldOf(path)) ||
  (path[0] === 'world' && path[1] === 'state')
    ? VARIABLE_IN_CAPITALS
    : VARIABLE;

function mapTexts(
  value: unknown,
  map: (text: string, path: Problem['path']) => string,
  path: Problem['path'] = [],
): unknown {
  // JavaScript has its own `${…}`.
  if (path.length === 2 && path.join('.') === 'world.code') return value;
  if (typeof value === 'string') return map(value, path);
  if (Array.isArray(value)) return value.map((item, index) => mapTexts(item, map, [...path, index]));
  if (!isObject(value) || value instanceof Cell) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, mapTexts(item, map, [...path, key])]));
}

/** Fills in `${NAME}` and `${NAME:-default}` in every text. `$${NAME}` stands for `${NAME}` itself. */
export function expandVariables(value: unknown, environment: Record<string, string | undefined>): unknown {
  const problems: Problem[] = [];
  const expanded = mapTexts(value, (text, path) =>
    text.replace(variableAt(path), (written, escape: string, name: string, fallback?: string) => {
      if (escape) return written.slice(1);
      // A CI system gives a missing secret as empty text.
      const found = (Object.hasOwn(environment, name) && environment[name]) || fallback;
      if (found !== undefined) return found;
      problems.push({
        code: 'unknown_name',
        path,
        message: `${name} is not set. Set it, or write \`$${written}\` to keep the text as it is.`,
      });
      return written;
    }),
  );
  refuseIfAny(problems);
  return expanded;
}

/** The variables in an agent's or a model's addresses, bodies and parameters, as written, with their values. */
export function variablesSentBy(holder: unknown, environment: Record<string, string | undefined>) {
  const variables: Record<string, string> = {};
  if (!isObject(holder)) return variables;
  const { url, baseUrl, request, session, poll, parameters, oauth } = holder;
  mapTexts([url, baseUrl, request, session, poll, parameters, isObject(oauth) && oauth.tokenUrl], (text) => {
    for (const [, escape, name = ''] of text.matchAll(VARIABLE)) {
      if (!escape && Object.hasOwn(environment, name) && environment[name]) variables[name] = environment[name];
    }
    return text;
  });
  return variables;
}

/** The value that `expandVariables` turns back into this one. */
export const escapeVariables = (value: unknown, at: Problem['path'] = []): unknown =>
  mapTexts(value, (text, path) => text.replace(variableAt(path), (written) => `$${written}`), at);

export const hasVariables = (text: string): boolean => text.search(VARIABLE) >= 0;
