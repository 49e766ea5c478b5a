// One decorator per kind of field. Each both validates the field and describes it for OpenAPI and JSON Schema.
import { applyDecorators } from '@nestjs/common';
import { getSchemaPath, ApiExtraModels } from '@nestjs/swagger';
import {
  IsBoolean,
  IsIn,
  IsInt,
  IsNumber,
  isNumberString,
  IsObject,
  IsString,
  Matches,
  Max,
  MaxLength,
  Min,
} from 'class-validator';
import { DURATION } from '@greenroom/duration';
import { chooseFrom } from '@greenroom/errors';
import { MAX_DEPTH, nestsWithin } from '@greenroom/json';
import { field, Satisfies, type DocumentClass, type FieldOptions } from './field.ts';

export { Satisfies, type DocumentClass, type FieldOptions } from './field.ts';

interface Bounds {
  min?: number;
  max?: number;
}

function bounded(type: 'integer' | 'number', options: FieldOptions & Bounds) {
  const { min, max } = options;
  const range = [min === undefined ? '' : `, at least ${min}`, max === undefined ? '' : `, at most ${max}`].join('');
  const advice = `Give a ${type === 'integer' ? 'whole ' : ''}number${range}`;
  const says = {
    message: ({ value }: { value: unknown }) => advice + (isNumberString(value) ? ', without quotes.' : '.'),
  };
  return field(
    options,
    { type, minimum: min, maximum: max },
    type === 'integer' ? IsInt(says) : IsNumber({}, says),
    ...(min === undefined ? [] : [Min(min, says)]),
    ...(max === undefined ? [] : [Max(max, says)]),
  );
}

export interface TextOptions extends FieldOptions {
  /** Blank text is a mistake. */
  filled?: boolean;
  maxLength?: number;
  pattern?: RegExp;
  /** What to say when the pattern does not match. */
  hint?: string;
}

const isText = (hint?: string) =>
  IsString({
    message: ({ value }) =>
      hint ?? (Array.isArray(value) ? 'Give one text, not a list.' : 'Give text. Put the value in quotes.'),
  });

export function Text(options: TextOptions = {}) {
  const { filled, maxLength, pattern, hint } = options;
  return field(
    { ...options, isText: true },
    { type: String, pattern: pattern?.source, maxLength },
    isText(hint),
    ...(filled ? [Matches(/\S/, { message: 'This is blank. Write something here.' })] : []),
    ...(maxLength ? [MaxLength(maxLength, { message: `Use at most ${maxLength} characters.` })] : []),
    ...(pattern ? [Matches(pattern, { message: hint ?? `Give text that matches ${pattern.source}.` })] : []),
  );
}

export const Name = (options: FieldOptions = {}) => Text({ ...options, filled: true, maxLength: 500 });

/** An id that people choose. It has to work as one segment of a URL. */
export const Id = (options: FieldOptions = {}) =>
  Text({ ...options, maxLength: 100, pattern: /[^.\s]/, hint: 'Give an id such as `wrong-size`.' });

export const Duration = (options: FieldOptions) =>
  Text({ ...options, pattern: DURATION, hint: 'Give a time with its unit, such as `500ms`, `60s` or `2m`.' });

export const Url = ({ orSocket, ...options }: FieldOptions & { orSocket?: boolean } = {}) =>
  applyDecorators(
    Text(options),
    Satisfies(
      (url: string) => (orSocket ? /^(http|ws)s?:\/\//i : /^https?:\/\//i).test(url) && URL.canParse(url),
      `Give an address that starts with http:// or https://${orSocket ? ', or ws:// or wss:// for a WebSocket' : ''}.`,
    ),
    Satisfies(
      (url: string) => !/^[^/]*\/\/[^/?#]*@/.test(url),
      'Move the password out of the address, into an `Authorization` header.',
    ),
  );

export const Whole = (options: FieldOptions & Bounds = {}) => bounded('integer', options);

export const Decimal = (options: FieldOptions & Bounds = {}) => bounded('number', options);

export const Flag = (options: FieldOptions = {}) =>
  field(options, { type: Boolean }, IsBoolean({ message: 'Give `true` or `false`.' }));

export const OneOf = (values: readonly string[], options: FieldOptions = {}) =>
  field(options, { enum: values }, IsIn(values, { message: ({ value }) => chooseFrom(values, value) }));

// Swagger tells a lazy type from a class by the function's name, which must be `type`.
export const Nested = (nested: () => DocumentClass, options: FieldOptions = {}) =>
  field({ ...options, nested }, { type: () => nested() });

/** Lists of documents, under keys of the user's own. */
export const NestedLists = (type: DocumentClass, options: FieldOptions = {}): PropertyDecorator => {
  const lists = { type: 'array', items: { $ref: getSchemaPath(type) } };
  const layout = { ...options, keyed: true, list: true, nested: () => type };
  return applyDecorators(
    field(layout, { type: 'object', additionalProperties: lists }),
    (prototype: object) => void ApiExtraModels(type)(prototype.constructor),
  );
};

/** Texts under keys of the user's own, such as labels. */
export const Texts = (options: FieldOptions = {}) =>
  field(
    { ...options, keyed: true, isText: true },
    { type: 'object', additionalProperties: { type: 'string' } },
    isText(),
  );

export const HttpHeaders = (options: FieldOptions = {}) =>
  applyDecorators(
    Texts(options),
    Satisfies((value: string) => /^[\t -~\x80-\xff]*$/.test(value), 'A header takes one line of Latin-1 text.'),
  );

const isShallow = () => Satisfies((value) => nestsWithin(value, MAX_DEPTH), `Nest values at most ${MAX_DEPTH} deep.`);

/** An object whose keys are the user's own. */
export const Mapping = (options: FieldOptions = {}) =>
  field(
    options,
    { type: 'object', additionalProperties: true, required: undefined, selfRequired: !options.optional },
    IsObject({ message: 'Give keys and values, such as `{ name: value }`.' }),
    isShallow(),
  );

/** Any JSON value, or one of several JSON Schemas, which only describe it: add `@Satisfies` to enforce them. */
export const Anything = (options: FieldOptions = {}, oneOf?: object[]) =>
  field({ ...options, keepsNull: !oneOf }, { oneOf: oneOf ?? [{}] }, isShallow());
