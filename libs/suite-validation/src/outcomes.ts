import type { Tool, ToolOutcome, ToolResponse } from '@greenroom/definitions';
import { chooseFrom, listed, type Problem } from '@greenroom/errors';
import { fillTemplate, parsedIfJson, plainFields, type Json, type JsonObject } from '@greenroom/json';
import type { Schemas } from './schemas.ts';

function misfit(schemas: Schemas, { name, schema }: ToolOutcome, returns: Json): Problem | undefined {
  // A string goes to the agent as it is, so it may be either text or JSON.
  const problem = schemas.misfit(schema, returns) && schemas.misfit(schema, parsedIfJson(returns));
  return (
    problem && {
      code: 'schema_mismatch',
      path: ['returns', ...problem.path],
      message: `This does not fit the outcome \`${name}\`: ${problem.message}`,
    }
  );
}

/** What is wrong with a tool's own outcomes: their schemas, and the examples that must fit them. */
export function* outcomeProblems({ outcomes = [], parameters }: Tool, schemas: Schemas): Generator<Problem> {
  for (const [index, outcome] of outcomes.entries()) {
    const fault = outcome.schema && schemas.faultOf(outcome.schema);
    if (fault) yield { code: 'invalid_value', path: ['outcomes', index, 'schema'], message: fault };
    for (const [place, { input, returns }] of (outcome.examples ?? []).entries()) {
      const path = ['outcomes', index, 'examples', place];
      const ofInput = input && schemas.misfit(parameters, input);
      if (ofInput)
        yield {
          code: 'schema_mismatch',
          path: [...path, 'input', ...ofInput.path],
          message: `This does not fit the tool's \`parameters\`: ${ofInput.message}`,
        };
      const ofOutput =
        returns === undefined ? undefined : misfit(schemas, outcome, fillTemplate(returns, { input: input ?? {} }));
      if (ofOutput) yield { ...ofOutput, path: [...path, ...ofOutput.path] };
    }
  }
}

/** `Schemas` compiles a schema once for each object, and a suite may ask about thousands of inputs. */
const inputSchemas = new WeakMap<Tool, JsonObject>();

/** Holds one input against the tool's `parameters`, whatever other inputs a call would need. */
export function inputProblems(tool: Tool, input: string, value: Json, schemas: Schemas): Problem[] {
  const { properties = {}, $defs = {}, definitions = {} } = tool.parameters ?? {};
  if (!inputSchemas.has(tool)) inputSchemas.set(tool, { properties, $defs, definitions });
  const problem = schemas.misfit(inputSchemas.get(tool), { [input]: value });
  return problem ? [problem] : [];
}

function exampleInput({ outcomes = [] }: Tool, outcome: ToolOutcome, when: JsonObject = {}): JsonObject {
  const examples = [...outcomes, outcome].flatMap(({ examples = [] }) => examples);
  return Object.fromEntries(
    [...examples, { input: plainFields(when) }].flatMap(({ input = {} }) => Object.entries(input)),
  );
}

/** What such a response holds is known only when it is given. */
export const readsState = (returns: Json): boolean => /\{\{\s*state\b/.test(JSON.stringify(returns));

/** Holds a saved response against the outcome that it names, or else against any of the tool's. */
export function responseProblem(
  tool: Tool,
  { outcome: name, returns }: ToolResponse,
  when: JsonObject | undefined,
  schemas?: Schemas,
): Problem | undefined {
  const { outcomes = [] } = tool;
  const names = outcomes.map((outcome) => outcome.name);
  if (name !== undefined && !names.includes(name)) {
    const advice = names.length ? chooseFrom(names, name) : "Add it to the tool's `outcomes`.";
    return {
      code: 'unknown_name',
      path: ['outcome'],
      message: `\`${tool.name}\` has no outcome \`${name}\`. ${advice}`,
    };
  }
  if (returns === undefined || !schemas || !outcomes.length || readsState(returns)) return undefined;

  const misfits = outcomes
    .filter((outcome) => name === undefined || outcome.name === name)
    .map((outcome) => misfit(schemas, outcome, fillTemplate(returns, { input: exampleInput(tool, outcome, when) })));
  if (misfits.includes(undefined)) return undefined;
  const { path, message } = misfits[0]!;
  const advice = [
    misfits.length > 1 && `It fits no other either: the outcomes are ${listed(names)}.`,
    JSON.stringify(returns).includes('{{') &&
      "An echoed input is tried with the value in `when`, or else in the tool's examples.",
  ];
  return { code: 'schema_mismatch', path, message: [message, ...advice].filter(Boolean).join(' ') };
}
