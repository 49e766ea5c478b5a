import { hash } from 'node:crypto';

/** How a model is held to a shape: by a strict schema, by JSON mode and the prompt, or by the prompt alone. */
export type AnswerFormat = 'json_schema' | 'json_object' | 'prompt';

/** Claude compiles each schema, and refuses one that is too large. It has no JSON mode to fall back on. */
const REFUSED_BY_CLAUDE = /compiled grammar|too complex for compilation|too many (optional )?parameters|\.schema: /i;
const INVALID_SCHEMA = /invalid (json )?schema/i;

const keyOf = (schema: object) => hash('sha1', JSON.stringify(schema));

/** What one model has refused, so that later requests are sent in a form that it accepts. */
export class Quirks {
  refusesStreamOptions = false;
  refusesEmptyParameters = false;
  private refusesSchemas = false;
  private readonly refusedSchemas = new Map<string, AnswerFormat>();

  formatFor(schema: object): AnswerFormat {
    if (this.refusesSchemas) return 'json_object';
    return (this.refusedSchemas.size > 0 && this.refusedSchemas.get(keyOf(schema))) || 'json_schema';
  }

  /** Gives the format to use instead. A complaint about this one schema leaves the others strict. */
  schemaRefused(schema: object, said: string): Exclude<AnswerFormat, 'json_schema'> {
    const format = REFUSED_BY_CLAUDE.test(said) ? 'prompt' : 'json_object';
    if (format === 'prompt' || INVALID_SCHEMA.test(said)) this.refusedSchemas.set(keyOf(schema), format);
    else this.refusesSchemas = true;
    return format;
  }

  /** JSON mode failed too, so keep trying strict schemas for other requests. */
  jsonObjectRefused(): void {
    this.refusesSchemas = false;
  }
}
