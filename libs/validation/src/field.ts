import 'reflect-metadata';
import { applyDecorators } from '@nestjs/common';
import { ApiProperty } from '@nestjs/swagger';
import { Allow, ValidateBy } from 'class-validator';
import type { Problem } from '@greenroom/errors';

export type DocumentClass<T extends object = object> = (new () => T) & {
  /** Spells out a short form, such as a criterion given as its wording. */
  expand?(value: unknown): unknown;
  /** A field that is written but left empty is a mistake. Elsewhere it counts as left out. */
  refusesEmpty?: boolean;
  /** Rules across fields. They are asked once every field is valid. */
  check?(document: never): Problem[];
};

export interface FieldOptions {
  about?: string;
  optional?: boolean;
  /** The field holds a list of such values. */
  list?: boolean;
}

/** How a field is laid out. Its class-validator rules apply to each value in it. */
export interface Layout extends FieldOptions {
  /** The field holds such values, or such lists, under keys of the user's own. */
  keyed?: boolean;
  nested?: () => DocumentClass;
  isText?: boolean;
  /** Null is a value here. Elsewhere it stands for a field that is left out. */
  keepsNull?: boolean;
}

export function field(layout: Layout, schema: object, ...rules: PropertyDecorator[]): PropertyDecorator {
  const { about, optional, list, keyed } = layout;
  const presence = keyed ? { selfRequired: !optional } : { required: !optional, isArray: list };
  return applyDecorators(
    ApiProperty({ description: about, ...presence, ...schema }),
    Allow({ context: layout }),
    ...rules,
  );
}

/** A further rule for a field. It is asked only about values that pass the decorators written below it. */
export const Satisfies = <T>(test: (value: T) => boolean, message: string): PropertyDecorator =>
  ValidateBy({ name: message, validator: { validate: test } }, { message });
