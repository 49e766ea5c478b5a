// Finds drafted values that the agent's tools would not take. Each would make a sound agent fail.
import type { Scenario, Tool } from '@greenroom/definitions';
import type { Json } from '@greenroom/json';
import type { SuiteValidator } from '@greenroom/suite-validation';
import { asInput, inputsOf, namesAnId, subjectOf } from './inputs.ts';
import { idsIn, type KnownValues } from './known-values.ts';

const conditionsIn = ({ toolResponses = {} }: Scenario) =>
  Object.entries(toolResponses).flatMap(([tool, rules]) => rules.map(({ when = {} }) => ({ tool, when })));

function inputMisfit(validator: SuiteValidator, tool: string, input: string, value: Json): string | undefined {
  const [problem] = validator.inInput(tool, input, value);
  return problem && `${JSON.stringify(value)} does not fit the input \`${input}\` of \`${tool}\`: ${problem.message}`;
}

/**
 * A fact is checked against tool inputs of the same name if both are ids, or the input has a pattern. Others are not: a
 * customer may well say "$25" for an amount that a tool takes as 25. It is enough that one such input takes it.
 */
function factMisfit(validator: SuiteValidator, tools: Tool[], name: string, value: Json): string[] {
  if (typeof value !== 'string') return [];
  const misfits = tools.flatMap((tool) =>
    [...inputsOf(tool)]
      .filter(
        ([input, { pattern }]) => subjectOf(input) === subjectOf(name) && (pattern || [input, name].every(namesAnId)),
      )
      .map(([input, schema]) => inputMisfit(validator, tool.name, input, asInput(value, schema))),
  );
  return misfits.length && !misfits.includes(undefined) ? [`In the fact \`${name}\`, ${misfits[0]}`] : [];
}

/** A draft's facts, and the inputs that its responses wait for, which the tools' schemas refuse. */
export function schemaMisfits(scenario: Scenario, tools: Tool[], validator: SuiteValidator): string[] {
  const ofConditions = conditionsIn(scenario).flatMap(({ tool, when }) => {
    const inputs = inputsOf(tools.find(({ name }) => name === tool));
    return Object.entries(when).flatMap(([input, value]) => {
      const isUnknown = inputs.size > 0 && !inputs.has(input);
      const misfit = isUnknown ? `\`${tool}\` has no input \`${input}\`.` : inputMisfit(validator, tool, input, value);
      return misfit ? `No call would get one of the responses, since ${misfit}` : [];
    });
  });
  const ofFacts = Object.entries(scenario.facts ?? {}).flatMap(([name, values]) =>
    [values].flat().flatMap((value) => factMisfit(validator, tools, name, value)),
  );
  return [...ofFacts, ...ofConditions];
}

/** Notes on ids that the schemas accept, but that do not look like those which the suite already uses. */
export function unfamiliarIds(scenario: Scenario, known: KnownValues): string[] {
  const ids = [...idsIn([scenario.facts ?? {}, ...conditionsIn(scenario).map(({ when }) => when)])];
  const doubts = new Map(ids.map((id) => [id.value, known.unlike(id)]));
  return [...doubts].flatMap(([value, example]) =>
    example
      ? `The id \`${value}\` does not look like the suite's others, such as \`${example}\`. Check that the agent takes it.`
      : [],
  );
}
