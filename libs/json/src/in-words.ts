import { isObject, type Json, type JsonObject } from './json.ts';
import { isMatcher, OPERATORS, type Operator } from './matchers.ts';

function conditionInWords(operator: Operator, operand: Json): string {
  const { words, nests = false } = OPERATORS[operator];
  if (operator === '$exists') return operand ? words : 'absent';
  return `${words} ${operator === '$regex' ? `/${operand as string}/` : valueInWords(operand, nests)}`;
}

// Texts keep their quotes, because a check tells "1042" from 1042.
export function valueInWords(value: Json, mayMatch: boolean): string {
  if (Array.isArray(value))
    return `(${value.map((item) => valueInWords(item, mayMatch)).join(', ') || 'an empty list'})`;
  if (!isObject(value)) return JSON.stringify(value);
  const words = fieldsInWords(value, mayMatch);
  return mayMatch && isMatcher(value) && Object.keys(value).length === 1 ? words : `(${words})`;
}

/** For people who do not read JSON: `orderId "1042", amount over 100`. */
export function fieldsInWords(fields: JsonObject, mayMatch = true): string {
  const entries = Object.entries(fields);
  if (mayMatch && isMatcher(fields))
    return entries.map(([operator, operand]) => conditionInWords(operator as Operator, operand)).join(' and ');
  return entries.map(([name, value]) => `${name} ${valueInWords(value, mayMatch)}`).join(', ') || 'no fields';
}
