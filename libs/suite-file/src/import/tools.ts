import { z } from 'zod';
import type { Tool } from '@greenroom/definitions';
import { isObject, type JsonObject } from '@greenroom/json';
import { parseSource } from '../parse-source.ts';
import { readText } from '../read-text.ts';
import { parsedAs } from './converted.ts';

export const mapping = z.custom<JsonObject>(isObject, 'Give keys and values');

const definition = z.object({ name: z.string(), description: z.string().optional(), parameters: mapping.optional() });

/** A function tool as either of OpenAI's APIs declares it. */
export const functionTool = z.union([
  z.object({ function: definition }).transform((tool) => tool.function),
  definition,
]);

export async function readTools(file: string): Promise<Tool[]> {
  const source = await parseSource(file, await readText(file));
  return Array.isArray(source.value)
    ? parsedAs(file, source, z.array(functionTool))
    : [parsedAs(file, source, functionTool)];
}
