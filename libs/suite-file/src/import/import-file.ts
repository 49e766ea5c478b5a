import { isRunnable, planScenarios, Suite, type Agent } from '@greenroom/definitions';
import { Refusal, type Problem } from '@greenroom/errors';
import { isObject } from '@greenroom/json';
import { validatedContents } from '@greenroom/suite-validation';
import { validated } from '@greenroom/validation';
import { parseSource } from '../parse-source.ts';
import { readText } from '../read-text.ts';
import { refusalWithLines, type Source } from '../source.ts';
import { suiteTyping } from '../typing.ts';
import { hasVariables } from '../variables.ts';
import { asYaml, suiteText } from '../write-suite-file.ts';
import { Notes, type Converted } from './converted.ts';
import { fromCsv } from './csv.ts';
import { fromPromptfoo } from './promptfoo.ts';
import { fromTau2 } from './tau2.ts';
import { readTools } from './tools.ts';

export interface ImportOptions {
  name?: string;
  /** A file of OpenAI function tools. */
  tools?: string;
  /** A text file. */
  instructions?: string;
}

export interface Imported {
  yaml: string;
  notes: string[];
}

const PLACEHOLDER: Agent = {
  name: 'my-agent',
  type: 'openai-chat',
  baseUrl: 'http://127.0.0.1:8080/v1',
  model: 'my-model',
};

/** Validates a suite. `refusalOf` turns its problems into the error to throw, or returns undefined to let them pass. */
async function validateImported(
  value: unknown,
  refusalOf: (problems: Problem[]) => Refusal | undefined,
): Promise<Suite | undefined> {
  try {
    const suite = validated(Suite, value);
    await validatedContents(suite);
    return suite;
  } catch (error) {
    const refusal = error instanceof Refusal ? refusalOf(error.problems) : error;
    if (refusal) throw refusal;
    return undefined;
  }
}

/** Prints a suite file as YAML with its variables unexpanded. Problems in values that hold a variable are ignored. */
async function importSuite(file: string, source: Source): Promise<Imported> {
  const { $schema: _, ...value } = source.value as Record<string, unknown>;
  const valueAt = (path: Problem['path']) =>
    path.reduce((held: unknown, key) => (held as Record<string, unknown> | undefined)?.[key], value);
  await validateImported(value, (problems) => {
    const certain = problems.filter(
      ({ path }) => typeof valueAt(path) !== 'string' || !hasVariables(valueAt(path) as string),
    );
    return certain.length ? refusalWithLines(file, source, certain) : undefined;
  });
  return { yaml: asYaml(value), notes: [] };
}

async function finishImport(
  file: string,
  converted: Converted,
  options: ImportOptions,
  notes: Notes,
): Promise<Imported> {
  if (!converted.scenarios.length)
    throw new Refusal('invalid', [`${file}: It holds no scenario to import.`, ...notes.list()].join('\n'));
  const agent = { ...PLACEHOLDER, ...converted.agent };
  if (options.tools) agent.tools = await readTools(options.tools);
  if (options.instructions) agent.instructions = await readText(options.instructions);
  if (!converted.agent?.model) notes.add('The file names no agent to call. Fill in `agent`.');
  if (converted.agent?.tools && !converted.agent.model && !options.tools) {
    notes.add(
      "The agent's tools are known only by the names that checks use. Give their definitions with --tools, and its policy with --instructions.",
    );
  }

  const name = options.name ?? converted.name ?? 'Imported scenarios';
  if (!options.name)
    notes.add(
      `The suite is named \`${name}\`, and a push replaces a stored suite of that name. Choose another with --name.`,
    );

  const value = { name, agent, scenarios: converted.scenarios };
  const lineOf = ([list, index]: Problem['path']) =>
    list === 'scenarios' && typeof index === 'number' ? converted.lineOf(index) : 1;
  const suite = (await validateImported(value, (problems) => refusalWithLines(file, { value, lineOf }, problems)))!;
  for (const { name, criteria } of planScenarios(suite)) {
    if (!isRunnable(criteria)) notes.add('A scenario with no criterion cannot run until you add one.', name);
  }
  return { yaml: suiteText(suite), notes: notes.list() };
}

/** Converts a CSV file, tau2 tasks or a promptfoo config into a suite file's text. */
export async function importFile(file: string, options: ImportOptions = {}): Promise<Imported> {
  const text = await readText(file);
  const notes = new Notes();
  if (!/\.(json|ya?ml)$/i.test(file)) return finishImport(file, fromCsv(file, text, notes), options, notes);

  const source = await parseSource(file, text, suiteTyping);
  const { value } = source;
  const has = (key: string) => isObject(value) && key in value;
  if (Array.isArray(value) || has('tasks')) return finishImport(file, fromTau2(file, source, notes), options, notes);
  if (has('tests') || has('providers'))
    return finishImport(file, await fromPromptfoo(file, source, notes), options, notes);
  if (isObject(value)) return importSuite(file, source);
  throw new Refusal('invalid', `${file}:1: This is not a suite, a list of tau2 tasks or a promptfoo config.`);
}
