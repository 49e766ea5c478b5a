import { getMetadataStorage, ValidationTypes, type ValidationArguments } from 'class-validator';
import type { Problem } from '@greenroom/errors';
import type { DocumentClass, Layout } from './field.ts';

/** Says what is wrong with a value, if anything. */
type Rule = (value: unknown) => string | undefined;
type Metadata = ReturnType<ReturnType<typeof getMetadataStorage>['getTargetValidationMetadatas']>[number];

export interface Field extends Layout {
  name: string;
  rules: Rule[];
}

const shapes = new Map<DocumentClass, Map<string, Field>>();

/**
 * A class's fields, with their class-validator rules. They are read once here, since `validateSync` looks them up
 * again for each object, and needs the whole document copied into instances first.
 */
export function fieldsOf(type: DocumentClass): Map<string, Field> {
  let fields = shapes.get(type);
  if (!fields) {
    const storage = getMetadataStorage();
    const byName = storage.groupByPropertyName(storage.getTargetValidationMetadatas(type, '', false, false));
    fields = new Map(Object.entries(byName).map(([name, metadata]) => [name, fieldOf(name, metadata)]));
    shapes.set(type, fields);
  }
  return fields;
}

function fieldOf(name: string, metadata: Metadata[]): Field {
  const layout = metadata.find(({ type }) => type === ValidationTypes.WHITELIST)?.context as Layout | undefined;
  const { optional, list, keyed, nested, isText, keepsNull, about } = layout ?? {};
  const rules = metadata.filter(({ type }) => type === ValidationTypes.CUSTOM_VALIDATION).map(ruleOf);
  return { name, optional, list, keyed, nested, isText, keepsNull, about, rules };
}

function ruleOf({ constraintCls, constraints, message, propertyName: property }: Metadata): Rule {
  const validator = getMetadataStorage().getTargetValidatorConstraints(constraintCls)[0]!.instance;
  const about = { constraints, property } as ValidationArguments;
  return (value) => {
    if (validator.validate(value, about)) return undefined;
    return typeof message === 'function' ? message({ ...about, value }) : (message ?? 'This value is not allowed.');
  };
}

/** Whether a document of the class holds text at this path. */
export function holdsTextAt(type: DocumentClass, [name, ...rest]: Problem['path']): boolean {
  const field = fieldsOf(type).get(String(name));
  if (!field) return false;
  const inside = rest.slice(Number(field.keyed ?? 0) + Number(field.list ?? 0));
  return field.nested ? holdsTextAt(field.nested(), inside) : !inside.length && Boolean(field.isText);
}
