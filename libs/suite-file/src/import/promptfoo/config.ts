import { z } from 'zod';
import { MAX_SCENARIOS, type Criterion, type Scenario } from '@greenroom/definitions';
import { Refusal } from '@greenroom/errors';
import { isObject, type Json, type JsonObject } from '@greenroom/json';
import type { Source } from '../../source.ts';
import { parsedAs, type Converted, type Importing } from '../converted.ts';
import type { Entry } from '../entries.ts';
import { agentOf, provider } from './agent.ts';
import { criteriaFor, type TestContext } from './assertions.ts';
import { openingOf, promptOf, usesVariables, type Prompt } from './prompt.ts';
import { rendered } from './references.ts';
import { combinationsOf, several, test, testsIn, varsOf, type FoundTest, type Test } from './tests.ts';

const SIMULATED_USER = 'promptfoo:simulated-user';

const config = z.looseObject({
  description: z.string().nullish(),
  prompts: several(z.unknown()),
  providers: several(provider),
  targets: several(provider),
  defaultTest: z.unknown().optional(),
  tests: z.unknown().optional(),
  scenarios: several(z.unknown()),
});

export const isPromptfooConfig = (value: unknown): boolean =>
  isObject(value) && ['tests', 'providers', 'prompts', 'targets'].some((key) => key in value);

export const isPromptfooTest = (value: unknown): boolean => isObject(value) && ('vars' in value || 'assert' in value);

/** One value or a list of them, as entries that are reported at this path of the config. */
const entriesAt = (file: string, source: Source, path: (string | number)[], given: unknown): Entry[] =>
  [given ?? []].flat().map((value: unknown, index) => ({
    file,
    number: index + 1,
    source: { value, lineOf: (within) => source.lineOf([...path, index, ...within]) },
  }));

/** A test on top of what it shares with others. */
const merged = (shared: Test, own: Test): Test => ({
  ...own,
  description: [shared.description, own.description].filter(Boolean).join(': ') || undefined,
  provider: own.provider ?? shared.provider,
  vars: [...shared.vars, ...own.vars],
  assert: [...shared.assert, ...own.assert],
});

/** promptfoo's `scenarios` run each of their tests with each of their sets of variables. */
async function testsOfScenarios(file: string, source: Source, scenarios: unknown[], importing: Importing) {
  const found: FoundTest[] = [];
  for (const [index, scenario] of scenarios.entries()) {
    if (!isObject(scenario)) {
      importing.notes.add('`scenarios` in another file were left out.', String(scenario));
      continue;
    }
    const read = (key: string) =>
      testsIn(entriesAt(file, source, ['scenarios', index, key], scenario[key] ?? {}), source.value as Json, importing);
    const [sets, tests] = [await read('config'), await read('tests')];
    refuseTooMany(file, found.length + sets.length * tests.length);
    for (const set of sets) for (const own of tests) found.push({ ...own, test: merged(set.test, own.test) });
  }
  return found;
}

function refuseTooMany(file: string, count: number): void {
  if (count > MAX_SCENARIOS) throw new Refusal('too_large', `${file}: It makes over ${MAX_SCENARIOS} tests. Split it.`);
}

function simulatedCustomer(settings: JsonObject, { vars, name, notes }: TestContext): Partial<Scenario> | undefined {
  const { instructions = '{{instructions}}', maxTurns = 10, ...rest } = settings;
  const objective =
    typeof instructions === 'string' && !instructions.startsWith('file://') && rendered(instructions, vars);
  if (!objective || !objective.trim()) return undefined;
  notes.leftOut({ ...rest, initialMessages: vars.initialMessages ?? rest.initialMessages }, '', name);
  return { objective: objective.trim(), maxTurns: maxTurns as number };
}

/** With a simulated user, or with no variable in it, a prompt of plain text is the agent's instructions. */
function systemPromptOf(prompt: Prompt | undefined, tests: Test[]): string | undefined {
  if (!prompt?.isPlainText) return prompt?.system;
  const isSimulated = tests.every((one) => one.provider?.id === SIMULATED_USER);
  const sendsVariable = !usesVariables(prompt) && tests.some(({ vars }) => vars.length);
  return isSimulated || sendsVariable ? prompt.messages[0]!.content : undefined;
}

type Found = { scenario: Scenario; entry: Entry; conversation?: unknown };

/** Tests that are turns become one script for each `conversationId`, in which each check reads only its own turn. */
function asConversations(turns: Found[]): Found[] {
  const inTurn = (criterion: Criterion, turn: number): Criterion =>
    criterion.text
      ? { ...criterion, text: `In its reply to the customer's message ${turn}: ${criterion.text}` }
      : { ...criterion, turn };
  return [...Map.groupBy(turns, ({ conversation }) => conversation).values()].map((group) => {
    const criteria = group.flatMap(
      ({ scenario }, index) => scenario.criteria?.map((one) => inTurn(one, index + 1)) ?? [],
    );
    const script = group.flatMap(({ scenario }) => scenario.script ?? []);
    const { entry, scenario } = group[0]!;
    return { entry, scenario: { name: scenario.name, script, criteria: criteria.length ? criteria : undefined } };
  });
}

const callsNamedBy = ({ called, neverCalled, order }: Criterion) =>
  [called ?? [], neverCalled ?? [], order ?? []].flat().map((name) => ({ name }));

export async function fromPromptfoo(file: string, source: Source, importing: Importing): Promise<Converted> {
  const { notes } = importing;
  const {
    description,
    prompts,
    providers,
    targets,
    defaultTest,
    tests: listed,
    scenarios: groups,
    ...rest
  } = parsedAs(file, source, config);
  const root = source.value as Json;
  notes.leftOut({ ...rest, assertionTemplates: null }, '');
  const [shared] = await testsIn(entriesAt(file, source, ['defaultTest'], defaultTest), root, importing);
  const defaults = { ...(shared?.test ?? test.parse({})), description: null };
  notes.leftOut({ ...defaults, vars: null, provider: null, assert: null }, 'defaultTest.');
  const own = await testsIn(entriesAt(file, source, ['tests'], listed ?? (groups.length ? [] : {})), root, importing);
  const found = own.concat(await testsOfScenarios(file, source, groups, importing));
  const tests = found.map((one) => merged(defaults, one.test));

  const prompt = await promptOf(file, prompts, importing);
  const system = systemPromptOf(prompt, tests);
  // Only what is the same in every test can be the agent's instructions.
  const ownNames = new Set(
    found.flatMap((one) => one.test.vars.flatMap((vars) => (isObject(vars) ? Object.keys(vars) : []))),
  );
  const constants = Object.entries(await varsOf(file, defaults.vars, importing)).filter(
    ([name]) => !ownNames.has(name),
  );
  const instructions = system && rendered(system, Object.fromEntries(constants));

  const scenarios: Found[] = [];
  for (const [index, { description: given, vars: listedVars, provider: user, assert, ...unused }] of tests.entries()) {
    const { entry } = found[index]!;
    const combinations = combinationsOf(await varsOf(file, listedVars, importing), entry);
    refuseTooMany(file, scenarios.length + combinations.length);
    for (const [variant, vars] of combinations.entries()) {
      const name = `${given?.slice(0, 200).trim() || `Test ${index + 1}`}${combinations.length > 1 ? ` (${variant + 1})` : ''}`;
      const context = { ...importing, file, config: root, name, vars };
      const isSimulated = user?.id === SIMULATED_USER;
      const customer = isSimulated
        ? simulatedCustomer(user.config ?? {}, context)
        : openingOf(prompt, instructions ? undefined : system, vars, notes);
      if (!customer) {
        notes.add('A test whose prompt needs code, a missing variable or template logic was left out.', name);
        continue;
      }
      notes.leftOut({ ...unused, provider: isSimulated ? null : user }, '', name);
      const criteria = await criteriaFor(assert, context);
      const conversation = isObject(unused.metadata) ? unused.metadata.conversationId : undefined;
      scenarios.push({
        entry,
        conversation,
        scenario: { name, ...customer, criteria: criteria.length ? criteria : undefined },
      });
    }
  }

  const keepsTemplate = system && !instructions && scenarios.some(({ scenario }) => scenario.objective);
  if (keepsTemplate) notes.add("The prompt's placeholders were not filled in. Edit `agent.instructions`.");
  return {
    name: description ?? undefined,
    agent: {
      ...(await agentOf(file, [...providers, ...targets], importing)),
      instructions: keepsTemplate ? system : instructions,
    },
    calls: scenarios.flatMap(({ scenario }) => scenario.criteria?.flatMap(callsNamedBy) ?? []),
    scenarios:
      prompt?.continues && !scenarios.some(({ scenario }) => scenario.objective)
        ? asConversations(scenarios)
        : scenarios,
  };
}
