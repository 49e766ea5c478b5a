import { RE2JS } from 're2js';
import { z } from 'zod';
import type { Criterion } from '@greenroom/definitions';
import { fillText } from '@greenroom/json';
import type { Source } from '../source.ts';
import { parsedAs, type Converted, type Notes } from './converted.ts';
import { agentOf, provider } from './promptfoo-agent.ts';
import { mapping } from './tools.ts';

const SIMULATED_USER = 'promptfoo:simulated-user';

const several = <T extends z.ZodType>(item: T) => z.preprocess((value) => [value ?? []].flat(), z.array(item));
const assertion = z.looseObject({ type: z.string().optional(), value: z.unknown().optional() });
const test = z.looseObject({
  description: z.coerce.string().optional(),
  vars: z.union([z.string(), mapping]).nullish(),
  provider: provider.optional(),
  assert: several(assertion),
});
const config = z.looseObject({
  description: z.string().optional(),
  prompts: several(z.unknown()),
  providers: several(provider),
  defaultTest: z.union([z.string(), test]).optional(),
  tests: several(z.union([z.string(), test])),
});
type Test = z.infer<typeof test>;

function isRe2(pattern: string): boolean {
  try {
    return Boolean(RE2JS.compile(pattern));
  } catch {
    return false;
  }
}

/** A phrase between commas. In double quotes it may hold commas, and quotes as `\"` or `""`. */
const PHRASE = /[\s,]*(?:"((?:\\["\\]|""|\\(?!["\\])|[^"\\])*)"\s*(?=,|$)|([^\s,"][^,]*))|[\s,]+$/gy;

/** promptfoo splits one text into phrases for the assertions that take several. Gives none if its quotes are broken. */
function phrasesIn(text: string): string[] {
  const found = [...text.matchAll(PHRASE)];
  if (found.map(([whole]) => whole).join('') !== text) return [];
  return found.flatMap(([, quoted, bare]) => quoted?.replace(/\\(["\\])|"(")/g, '$1$2') ?? bare?.trim() ?? []);
}

function criteriaFor(type: string, values: string[]): Criterion[] | undefined {
  if (!values.length || values.some((value) => !value.trim() || /^file:\/\/|\{[{%]/.test(value))) return undefined;
  if (type === 'llm-rubric') return values.map((text) => ({ text: text.trim() }));
  if (/^i?contains(-all)?$/.test(type)) return values.map((says) => ({ says }));
  if (/^not-i?contains(-any)?$/.test(type)) return values.map((neverSays) => ({ neverSays }));
  if (/^i?contains-any$/.test(type)) return [{ matches: `(?i)${values.map((value) => RE2JS.quote(value)).join('|')}` }];
  return type === 'regex' && values.every(isRe2) ? values.map((matches) => ({ matches })) : undefined;
}

function scenarioOf(own: Test, defaults: Test, place: string, notes: Notes) {
  const { description: name = place, vars: ownVars, provider: user = defaults.provider, assert, ...rest } = own;
  if (user?.id !== SIMULATED_USER) return notes.add('A test without a simulated user was left out.', name);
  const vars = Object.assign({}, ...[defaults.vars, ownVars].filter((given) => typeof given === 'object')) as Record<
    string,
    string
  >;
  const { instructions = '{{instructions}}', maxTurns = 10, ...otherSettings } = user.config ?? {};
  const objective = typeof instructions === 'string' ? fillText(instructions, vars) : '';
  if (!objective.trim() || /^file:\/\/|\{[{%]/.test(objective)) {
    return notes.add('A test whose instructions need a file, a missing variable or template logic was left out.', name);
  }
  notes.leftOut(
    { ...rest, ...otherSettings, initialMessages: vars.initialMessages ?? otherSettings.initialMessages },
    '',
    name,
  );

  const criteria = [...defaults.assert, ...assert].flatMap(({ type = '$ref', value, ...options }) => {
    const given = [value].flat();
    const isText = given.every((one) => typeof one === 'string' || typeof one === 'number');
    const texts = isText ? given.map((one) => fillText(String(one), vars)) : [];
    const isOneForSeveral = typeof value === 'string' && /contains-(any|all)$/.test(type);
    const converted = criteriaFor(type, isOneForSeveral ? texts.flatMap(phrasesIn) : texts);
    if (!converted) notes.add(`An assertion of type \`${type}\` was left out.`, name);
    else notes.leftOut(options, 'assert.', name);
    if (converted && type !== 'llm-rubric')
      notes.add("Text checks now read only the agent's messages, and all but `regex` ignore case.");
    return converted ?? [];
  });
  return { name, objective: objective.trim(), maxTurns, criteria: criteria.length ? criteria : undefined };
}

export async function fromPromptfoo(file: string, source: Source, notes: Notes): Promise<Converted> {
  const { description, prompts, providers, defaultTest, tests, ...rest } = parsedAs(file, source, config);
  const defaults: Test = typeof defaultTest === 'object' ? defaultTest : { assert: [] };
  notes.leftOut({ ...rest, defaultTest: typeof defaultTest === 'string' || undefined }, '');
  notes.leftOut({ ...defaults, vars: null, provider: null, assert: null }, 'defaultTest.');

  const converted = tests.flatMap((one, index) => {
    const scenario =
      typeof one === 'string'
        ? notes.add('Tests in another file were left out.', one)
        : scenarioOf(one, defaults, `Test ${index + 1}`, notes);
    return scenario ? { scenario, index } : [];
  });
  return {
    name: description,
    agent: await agentOf(file, prompts, providers, notes),
    scenarios: converted.map(({ scenario }) => scenario),
    lineOf: (place) => source.lineOf(['tests', converted[place]!.index]),
  };
}
