// Finds mistyped inputs in the calls of `endsLike`. Such a call changes nothing, so an agent that did nothing would pass.
import { responsesIn, type ReferenceCall, type ToolRule } from '@greenroom/definitions';
import { chooseFrom, closest, type Problem } from '@greenroom/errors';
import { hasMatcher, isObject, type Json, type JsonObject } from '@greenroom/json';

/** With any of these, a schema may allow inputs that its `properties` do not list. */
const WIDENING = [
  'additionalProperties',
  'patternProperties',
  'unevaluatedProperties',
  'allOf',
  'anyOf',
  'oneOf',
  '$ref',
  'if',
];

/** Where a call departs from the tool's `parameters`. `inValue` says how one value does. Paths start at the call. */
export function referenceProblems(
  { tool, with: inputs = {} }: ReferenceCall,
  parameters: JsonObject,
  inValue: (input: string, value: Json) => Problem[],
): Problem[] {
  if (hasMatcher(inputs)) return [];
  const names = isObject(parameters.properties) ? Object.keys(parameters.properties) : [];
  const isOpen = !names.length || WIDENING.some((keyword) => parameters[keyword]);
  const problems = Object.entries(inputs).flatMap(([name, value]): Problem[] => {
    const path = ['with', name];
    if (!isOpen && !names.includes(name))
      return [
        { code: 'unknown_name', path, message: `\`${tool}\` has no input \`${name}\`. ${chooseFrom(names, name)}` },
      ];
    return inValue(name, value).map(({ code, message }) => ({
      code,
      path,
      message: `\`${tool}\` does not take ${JSON.stringify(value)} here: ${message}`,
    }));
  });
  const required = Array.isArray(parameters.required) ? (parameters.required as string[]) : [];
  const missing = required.find((name) => !Object.hasOwn(inputs, name));
  if (problems.length || missing === undefined) return problems;
  return [{ code: 'incomplete', path: ['with'], message: `\`${tool}\` requires the input \`${missing}\`. Add it.` }];
}

/** The inputs that a tool's rules never name, but which are nearly one that they do and that the call lacks. */
export function misspeltForRules({ tool, with: inputs = {} }: ReferenceCall, rules: ToolRule[]): Problem[] {
  const templates = JSON.stringify([rules.map(({ whenState }) => whenState), responsesIn(rules).map(({ set }) => set)]);
  const used = [
    ...rules.flatMap(({ when = {} }) => Object.keys(when)),
    ...Array.from(templates.matchAll(/(?:\{\{\s*|\[)input\.([^.[\]{}\s]+)/g), ([, name]) => name!),
  ];
  const lacking = used.filter((name) => !Object.hasOwn(inputs, name));
  return Object.keys(inputs).flatMap((name): Problem[] => {
    const meant = !used.includes(name) && closest(lacking, name);
    const message = `The saved responses of \`${tool}\` use no input \`${name}\`. Did you mean \`${meant}\`?`;
    return meant ? [{ code: 'unknown_name', path: ['with', name], message }] : [];
  });
}
