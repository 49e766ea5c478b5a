/** As much of JSON Schema as it takes to choose an input. The server validates against all of it. */
export interface JsonSchema {
  type?: string | string[];
  description?: string;
  enum?: unknown[];
  properties?: Record<string, JsonSchema>;
  required?: string[];
  items?: JsonSchema;
}

export const KINDS = {
  string: 'Text',
  number: 'Number',
  boolean: 'Yes or no',
  array: 'List',
  object: 'Group of fields',
};
export type Kind = keyof typeof KINDS;

export const BLANKS: Record<Kind, unknown> = { string: '', number: 0, boolean: true, array: [], object: {} };

const asKind = (type: string | undefined) =>
  (Object.keys(KINDS) as Kind[]).find((kind) => kind === (type === 'integer' ? 'number' : type));

export const declaredKind = (schema: JsonSchema | undefined): Kind | undefined =>
  asKind([schema?.type].flat().find((type) => type !== 'null') ?? (schema?.properties && 'object'));

/** The value's own type wins over the schema's, so that a value that breaks its schema is still shown as it is. */
export function kindOf(value: unknown, schema?: JsonSchema): Kind {
  if (value == null) return declaredKind(schema) ?? 'string';
  return Array.isArray(value) ? 'array' : (asKind(typeof value) ?? 'string');
}

export const propertiesOf = (schema: JsonSchema | undefined) => new Map(Object.entries(schema?.properties ?? {}));
