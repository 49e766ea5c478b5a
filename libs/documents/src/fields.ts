// One decorator per kind of field. Each both validates the field and describes it for OpenAPI and JSON Schema.
import 'reflect-metadata';
import { applyDecorators } from '@nestjs/common';
import { ApiProperty } from '@nestjs/swagger';
import { Type } from 'class-transformer';
import {
  Allow,
  IsArray,
  IsBoolean,
  IsIn,
  IsInt,
  IsNumber,
  IsObject,
  IsOptional,
  IsString,
  Matches,
  Max,
  Min,
  ValidateNested,
} from 'class-validator';

export type Json = string | number | boolean | null | Json[] | JsonObject;
export type JsonObject = { [key: string]: Json };
export type DocumentClass<T extends object = object> = new () => T;

export interface FieldOptions {
  about?: string;
  optional?: boolean;
  /** The field holds a list of such values. */
  list?: boolean;
}

interface Bounds {
  min?: number;
  max?: number;
}

function field({ about, optional, list }: FieldOptions, schema: object, ...rules: PropertyDecorator[]) {
  return applyDecorators(
    ApiProperty({ description: about, required: !optional, isArray: list, ...schema }),
    ...(optional ? [IsOptional()] : []),
    ...(list ? [IsArray()] : []),
    ...rules,
  );
}

const each = ({ list }: FieldOptions) => ({ each: list });

function bounded(type: 'integer' | 'number', rule: PropertyDecorator, options: FieldOptions & Bounds) {
  const { min, max } = options;
  const lower = min === undefined ? [] : [Min(min, each(options))];
  const upper = max === undefined ? [] : [Max(max, each(options))];
  return field(options, { type, minimum: min, maximum: max }, rule, ...lower, ...upper);
}

export function Text(options: FieldOptions & { pattern?: RegExp } = {}) {
  const { pattern } = options;
  const format = pattern ? [Matches(pattern, each(options))] : [];
  return field(options, { type: String, pattern: pattern?.source }, IsString(each(options)), ...format);
}

export const Whole = (options: FieldOptions & Bounds = {}) => bounded('integer', IsInt(each(options)), options);

export const Decimal = (options: FieldOptions & Bounds = {}) => bounded('number', IsNumber({}, each(options)), options);

export const Flag = (options: FieldOptions = {}) => field(options, { type: Boolean }, IsBoolean(each(options)));

export const OneOf = (values: readonly string[], options: FieldOptions = {}) =>
  field(options, { enum: values }, IsIn(values, each(options)));

export const Nested = (type: () => DocumentClass, options: FieldOptions = {}) =>
  field(options, { type }, IsObject(each(options)), ValidateNested(each(options)), Type(type));

/** An object whose keys are the user's own. */
export const Mapping = (options: FieldOptions = {}) =>
  field(
    options,
    { type: 'object', additionalProperties: true, required: undefined, selfRequired: !options.optional },
    IsObject(each(options)),
  );

/** Any JSON value, or one of several JSON Schemas. */
export const Anything = (options: FieldOptions = {}, oneOf: object[] = [{}]) => field(options, { oneOf }, Allow());
