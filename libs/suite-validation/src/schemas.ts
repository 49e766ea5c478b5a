import { Ajv2020, type ErrorObject, type ValidateFunction } from 'ajv/dist/2020.js';
import { chooseFrom, type Problem } from '@greenroom/errors';
import type { Json, JsonObject } from '@greenroom/json';

function problemOf({ instancePath, keyword, params, message, data }: ErrorObject): Problem {
  const keys = instancePath.split('/').slice(1);
  const path = keys.map((key) => (/^\d+$/.test(key) ? Number(key) : key.replaceAll('~1', '/').replaceAll('~0', '~')));
  if (keyword === 'additionalProperties')
    return {
      code: 'schema_mismatch',
      path: [...path, params.additionalProperty as string],
      message: 'it has no such field.',
    };
  if (keyword !== 'enum') return { code: 'schema_mismatch', path, message: `the value ${message}.` };
  return {
    code: 'schema_mismatch',
    path,
    message: `it has no such value. ${chooseFrom(
      (params.allowedValues as Json[]).map((value) => JSON.stringify(value)),
      JSON.stringify(data),
    )}`,
  };
}

/** Holds values against users' JSON Schemas. */
export class Schemas {
  private readonly compiled = new Map<JsonObject, ValidateFunction | string>();
  private readonly ajv = new Ajv2020({
    strict: false,
    validateFormats: false,
    addUsedSchema: false,
    ownProperties: true,
    verbose: true,
    logger: false,
  });

  constructor() {
    // Compiles the meta-schema now, so that it does not count against a user's time.
    void this.ajv.validateSchema({});
  }

  /** Why the schema cannot be used, if so. */
  faultOf(schema: JsonObject): string | undefined {
    const validate = this.compile(schema);
    return typeof validate === 'string' ? validate : undefined;
  }

  /** The first way in which the value departs from a usable schema, as the end of a sentence. */
  misfit(schema: JsonObject | undefined, value: Json): Problem | undefined {
    const validate = schema && this.compile(schema);
    try {
      return typeof validate !== 'function' || validate(value) ? undefined : problemOf(validate.errors![0]!);
    } catch {
      return { code: 'invalid_value', path: [], message: 'its `$ref`s go round in a circle.' };
    }
  }

  private compile(schema: JsonObject): ValidateFunction | string {
    let validate = this.compiled.get(schema);
    if (validate) return validate;
    try {
      // Any draft is read as 2020-12, and `$async` would turn a verdict into a promise.
      validate = this.ajv.compile({ ...schema, $schema: undefined, $async: undefined });
    } catch (error) {
      validate = `This is not a usable JSON Schema (2020-12): ${(error as Error).message}.`;
    }
    this.compiled.set(schema, validate);
    return validate;
  }
}
