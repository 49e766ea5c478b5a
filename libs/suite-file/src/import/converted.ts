import { z } from 'zod';
import type { Agent } from '@greenroom/definitions';
import { listed, type Problem } from '@greenroom/errors';
import { hasMatcher, isObject, type JsonObject } from '@greenroom/json';
import { refusalWithLines, type Source } from '../source.ts';
import type { Entry } from './entries.ts';
import type { Files } from './files.ts';

/** Another format's files as a suite, which is yet to be validated. */
export interface Converted {
  name?: string;
  agent?: Partial<Agent>;
  /** The calls that the scenarios name, whether or not the files define their tools. */
  calls?: { name: string; input?: JsonObject }[];
  /** Its checks are about the state of a world, which the files do not hold. */
  needsWorld?: boolean;
  /** It defines tools, and was never meant to hold a scenario. */
  isToolsOnly?: boolean;
  scenarios: { scenario: object; entry: Pick<Entry, 'file' | 'source'> }[];
}

/** What every importer is given. */
export interface Importing {
  files: Files;
  notes: Notes;
}

export const mapping = z.custom<JsonObject>(isObject, 'Give keys and values');

/** Inputs to be compared as they are, even where a key starts with `$`, as a matcher's does. */
export const literal = (inputs: JsonObject): JsonObject =>
  Object.fromEntries(Object.entries(inputs).map(([key, value]) => [key, hasMatcher(value) ? { $eq: value } : value]));

/** What could not be carried over. A remark that holds for many places is listed once. */
export class Notes {
  private readonly places = new Map<string, Set<string>>();

  add(remark: string, place?: string): void {
    const places = this.places.get(remark) ?? new Set();
    this.places.set(remark, place === undefined ? places : places.add(place));
  }

  /** Notes each key that holds something and that the importer has not used. */
  leftOut(rest: object | undefined, prefix: string, place?: string): void {
    for (const [key, value] of Object.entries(rest ?? {})) {
      if (value != null && (value as unknown[]).length !== 0) this.add(`\`${prefix}${key}\` was left out.`, place);
    }
  }

  list(): string[] {
    return [...this.places].map(([remark, places]) => (places.size ? `${remark} In: ${listed([...places])}.` : remark));
  }
}

/** Validates the source against an importer's schema, and refuses it with the line of each mismatch. */
export function parsedAs<T>(file: string, source: Source, shape: z.ZodType<T>): T {
  const { data, error } = shape.safeParse(source.value);
  if (!error) return data;
  throw refusalWithLines(
    file,
    source,
    error.issues.slice(0, 20).map(({ path, message }) => ({ path: path as Problem['path'], message: `${message}.` })),
  );
}
