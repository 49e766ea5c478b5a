import { isOperator, OPERATORS, type Operator } from '@greenroom/checks';
import { BLANKS, declaredKind, kindOf, type JsonSchema } from './json-schema.ts';

export const ALL_OPERATORS = Object.keys(OPERATORS) as Operator[];

export function labelOf(operator: Operator): string {
  const { words } = OPERATORS[operator];
  return words.charAt(0).toUpperCase() + words.slice(1);
}

/** A value's operators, if it is a matcher. One that is half filled in counts too. */
export function operatorsOf(value: unknown): Operator[] {
  const keys = kindOf(value) === 'object' ? Object.keys(value as object) : [];
  return keys.every(isOperator) ? keys : [];
}

/** The schema of an operand, from that of the value which is compared. */
export function operandSchema(operator: Operator, schema?: JsonSchema): JsonSchema | undefined {
  if (operator === '$exists') return { type: 'boolean' };
  if (operator === '$regex' || operator === '$like') return { type: 'string' };
  if (operator === '$in') return { type: 'array', items: schema };
  if (operator === '$anyOrder') return { type: 'array', items: schema?.items };
  if (operator === '$json') return undefined;
  return operator === '$contains' && schema?.items ? schema.items : schema;
}

/** The value with one more condition. A matcher keeps its others, as a range needs two. */
export function withOperator(value: unknown, operator: Operator, schema?: JsonSchema): object {
  const isMatcher = operatorsOf(value).length > 0;
  if (operator === '$not') return { $not: isMatcher ? value : withOperator(value, '$eq', schema) };
  const isBound = /^\$[gl]te?$/.test(operator);
  const kind = declaredKind(operandSchema(operator, schema)) ?? (isBound ? 'number' : kindOf(isMatcher ? '' : value));
  const operand = !isMatcher && value != null && kindOf(value) === kind ? value : BLANKS[kind];
  return { ...(isMatcher && (value as object)), [operator]: operand };
}
