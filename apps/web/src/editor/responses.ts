import type { Schemas } from '@greenroom/sdk';
import type { Tool } from '../api/agents.ts';
import { propertiesOf, type JsonSchema } from '../form/json-schema.ts';

export type Rule = Schemas['ToolRule'];
export type Response = Schemas['ToolResponse'];

export const ANSWERS = { returns: 'Data', error: 'An error', describe: 'Plain words' };
export type Answer = keyof typeof ANSWERS;

const NO_ANSWER = { returns: undefined, error: undefined, describe: undefined, outcome: undefined };

export const answerOf = ({ error, describe }: Response): Answer =>
  error !== undefined ? 'error' : describe !== undefined ? 'describe' : 'returns';

/** A patch that replaces a response's answer with this one, and keeps its condition, delay and change. */
export const replacedBy = ({ returns, error, describe, outcome }: Response) => ({ returns, error, describe, outcome });

export const blankAnswer = (answer: Answer) => ({ ...NO_ANSWER, [answer]: answer === 'returns' ? {} : '' });

/** A patch that turns a rule's single response into a sequence of two copies. */
export function asSequence(rule: Rule) {
  const response = { ...replacedBy(rule), delay: rule.delay, set: rule.set };
  return { ...NO_ANSWER, delay: undefined, set: undefined, sequence: [response, response] };
}

export const inputsOf = ({ parameters }: Tool): string[] => [...propertiesOf(parameters).keys()];

/** The named outcome's schema, or else the fields of all the tool's outcomes. */
export function responseSchemaOf({ outcomes = [] }: Tool, outcome?: string): JsonSchema | undefined {
  const named = outcomes.find(({ name }) => name === outcome);
  if (named) return named.schema;
  const fields = outcomes.flatMap(({ schema }) => [...propertiesOf(schema)]);
  return fields.length ? { properties: Object.fromEntries(fields) } : undefined;
}
