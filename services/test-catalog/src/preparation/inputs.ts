import type { Tool } from '@greenroom/definitions';
import { isObject, parsedIfJson, type Json, type JsonObject } from '@greenroom/json';

/** The schemas of a tool's inputs, by name. */
export function inputsOf(tool?: Tool): Map<string, JsonObject> {
  const declared = tool?.parameters?.properties;
  return new Map(
    Object.entries(isObject(declared) ? declared : {}).map(([name, of]) => [name, isObject(of) ? of : {}]),
  );
}

const typesOf = ({ type, anyOf, oneOf = anyOf }: JsonObject): Json[] =>
  Array.isArray(oneOf) ? oneOf.filter(isObject).flatMap(typesOf) : [type ?? []].flat();

/** A model gives every value as text. Inputs are compared exactly, so `1042` must be a number if the tool takes one. */
export function asInput(text: string, schema: JsonObject = {}): Json {
  const types = typesOf(schema);
  return types.length && !types.includes('string') ? parsedIfJson(text) : text;
}

const ID_WORD = /(?:^| )(?:id|number|no|code|ref|reference|sku)$/;

const wordsOf = (name: string) =>
  name
    .replace(/(?<=\p{Ll})(?=\p{Lu})/gu, ' ')
    .replace(/[^\p{L}\p{N}]+/gu, ' ')
    .trim()
    .toLowerCase();

export const namesAnId = (name: string): boolean => ID_WORD.test(wordsOf(name));

/** What a name is about, so that `order`, `order_id`, `orderId` and `Order number` are one thing. */
export const subjectOf = (name: string): string => wordsOf(name).replace(ID_WORD, '') || wordsOf(name);
