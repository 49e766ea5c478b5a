// `{{today-31d}}` and `{{facts.x}}` are stored as they are written, and filled each time a scenario is played or judged.
// So a plan is the same on every day. Only what was saved with the mark `placeholders: true` is filled: releases that
// had no placeholders stored such words as plain text, and their runs must be judged as they were.
import { chooseFrom, Refusal, type Problem } from '@greenroom/errors';
import { asText, keysOf, placeholdersIn, valuesAt, type JsonObject } from '@greenroom/json';
import type { Criterion } from './criterion.ts';
import { relativeDay } from './days.ts';
import { fill, type LookUp } from './fill.ts';

interface Markable {
  placeholders?: boolean;
}

/** A scenario, or as much of one as is to be filled. */
interface Fillable extends Markable {
  facts?: JsonObject;
  criteria?: (Criterion & Markable)[];
}

const MAX_FILLED_CHARACTERS = 1_000_000;

/** Results are listed and compared by the first three. A planned scenario has the others from its suite. */
const NEVER_FILLED = ['id', 'name', 'group', 'guidance', 'world'];

const AS_TEXT = 'To keep it as text, add `placeholders: false`.';

const isDate = (name: string) => /^today\s*($|[+-])/.test(name);
const isFact = (name: string) => /^facts[.[]/.test(name);

const fieldsToFill = (part: object) => Object.entries(part).filter(([key]) => !NEVER_FILLED.includes(key));
const namesIn = (part: object) => placeholdersIn(JSON.stringify(fieldsToFill(part)));
const hasPlaceholders = (part: object) => namesIn(part).some((name) => isDate(name) || isFact(name));

/** A scenario or a shared criterion as it is stored: marked if it has placeholders to fill, and otherwise not at all. */
export function asStored<T extends Markable>(part: T, byDefault = true): T {
  const { placeholders = byDefault, ...rest } = part;
  return (placeholders && hasPlaceholders(rest) ? { ...rest, placeholders } : rest) as T;
}

/** Whether something that is stored holds what looks like a placeholder, and is plain text. */
export const isLiteral = (stored: Markable): boolean => !stored.placeholders && hasPlaceholders(stored);

/** The reverse of `asStored`: it says `placeholders` only where leaving that out would change the meaning. */
export function asWritten<T extends Markable>(stored: T): T {
  const { placeholders: _, ...rest } = stored;
  return (isLiteral(stored) ? { ...rest, placeholders: false } : rest) as T;
}

const isMarked = ({ placeholders, criteria }: Fillable) =>
  placeholders === true || Boolean(criteria?.some((criterion) => criterion.placeholders));

export const hasFactPlaceholders = (scenario: Fillable): boolean =>
  isMarked(scenario) && namesIn(scenario).some(isFact);

/** The scenario as it is played on this day. A placeholder that cannot be filled stays, and is added to `problems`. */
export function onDay<T extends Fillable>(scenario: T, day: string, problems: Problem[] = []): T {
  if (!isMarked(scenario)) return scenario;
  let facts: JsonObject | undefined;
  let room = MAX_FILLED_CHARACTERS;
  const lookUp: LookUp = (name, path) => {
    const report = (code: Problem['code'], message: string) => void problems.push({ code, path: [...path], message });
    if (isDate(name)) {
      const value = relativeDay(name, day);
      if (value) return { value };
      return report(
        'invalid_value',
        `\`{{${name}}}\` is not a date. Write it as \`{{today-31d}}\`, in \`d\`, \`w\`, \`mo\` or \`y\`. ${AS_TEXT}`,
      );
    }
    // With no facts it is text, as in a pasted template. In a check it could then pass for the wrong reason.
    if (!isFact(name) || (!scenario.facts && path[0] !== 'criteria')) return undefined;
    if (path[0] === 'facts') return report('invalid_value', `A fact cannot hold another. Write its value. ${AS_TEXT}`);
    const [value] = valuesAt({ facts: facts ?? {} }, name);
    if (value === undefined || value === null) {
      const advice = facts ? chooseFrom(Object.keys(facts), keysOf(name)[1]) : 'The scenario has no `facts`.';
      return report('unknown_name', `\`{{${name}}}\` is not one of the customer's facts. ${advice} ${AS_TEXT}`);
    }
    const text = asText(value);
    if ((room -= text.length) >= 0) return { value, text };
    const message = `Facts may add at most ${MAX_FILLED_CHARACTERS} characters to a scenario. Use fewer placeholders.`;
    throw new Refusal('invalid', message, [{ code: 'limit_exceeded', path: [], message }]);
  };

  const { facts: written, criteria, ...rest } = scenario;
  const { placeholders: fillsOwn } = scenario;
  facts = fillsOwn ? fill(written, lookUp, ['facts']) : written;
  return {
    ...scenario,
    ...(fillsOwn && fill(Object.fromEntries(fieldsToFill(rest)), lookUp)),
    ...(facts && { facts }),
    ...(criteria && {
      criteria: criteria.map((criterion, index) =>
        (criterion.placeholders ?? fillsOwn)
          ? { ...fill(criterion, lookUp, ['criteria', index]), id: criterion.id }
          : criterion,
      ),
    }),
  };
}
