import type { Tool, ToolResponse, ToolRule } from '@greenroom/definitions';
import { parsedIfJson } from '@greenroom/json';
import { same } from '../same.ts';
import { asInput, inputsOf } from './inputs.ts';
import type { SketchedResponse } from './sketch.ts';

/** Whether the rules are one fixed answer, with no condition, sequence, delay or error that a draft would lose. */
const isPlain = (rules: ToolRule[]) => rules.length === 1 && Object.keys(rules[0]!).every((key) => key === 'returns');

const responseOf = ({ kind, returns }: SketchedResponse): ToolResponse =>
  kind === 'error' ? { error: returns } : { returns: parsedIfJson(returns) };

/** One tool's responses as rules. Those for the same inputs become a sequence, so that each of them is reached. */
function rulesFrom(sketched: SketchedResponse[], tool?: Tool): ToolRule[] {
  const inputs = inputsOf(tool);
  const conditionsOf = ({ when = [] }: SketchedResponse) =>
    when
      .toSorted((a, b) => (a.name < b.name ? -1 : 1))
      .map(({ name, value }) => [name, asInput(value, inputs.get(name))] as const);
  const groups = [...Map.groupBy(sketched, (response) => JSON.stringify(conditionsOf(response))).values()];
  return (
    groups
      .map((group) => ({ conditions: conditionsOf(group[0]!), responses: group.map(responseOf) }))
      // The first rule that matches answers, so a broad rule must not come before a narrower one.
      .sort((a, b) => b.conditions.length - a.conditions.length)
      .map(({ conditions, responses }) => ({
        ...(conditions.length > 0 && { when: Object.fromEntries(conditions) }),
        ...(responses.every((response) => same(response, responses[0])) ? responses[0] : { sequence: responses }),
      }))
  );
}

/** A draft's `toolResponses`, and notes on whatever is not simply as the model gave it. */
export function responsesFrom(sketched: SketchedResponse[], tools: Tool[], saved: Record<string, ToolRule[]> = {}) {
  const responses = new Map(Object.entries(saved));
  const notes: string[] = [];
  for (const [name, own] of Map.groupBy(sketched, ({ tool }) => tool)) {
    const rules = rulesFrom(
      own,
      tools.find((tool) => tool.name === name),
    );
    const before = responses.get(name);
    if (before && !isPlain(before)) {
      if (!same(before, rules))
        notes.push(
          `The saved responses of \`${name}\` were kept, since they are more than one plain answer. The model's were not used.`,
        );
      continue;
    }
    responses.set(name, rules);
    if (rules.some(({ when, sequence }) => sequence && !when))
      notes.push(
        `\`${name}\` has several responses for any inputs, which it gives in order. If they are for different inputs, say which (\`when\`).`,
      );
  }
  return { toolResponses: responses.size ? Object.fromEntries(responses) : undefined, notes };
}
