import { z } from 'zod';
import { OPERATOR_TENANT } from '@greenroom/contracts';
import {
  asWritten,
  atOrigins,
  writeOut,
  isRunnable,
  planScenarios,
  Suite,
  type Agent,
  type Tool,
  type World,
} from '@greenroom/definitions';
import { Refusal, type Problem } from '@greenroom/errors';
import { isObject, type JsonObject } from '@greenroom/json';
import { loadWorld, validatedContents } from '@greenroom/suite-validation';
import { validated } from '@greenroom/validation';
import { parseSource } from '../parse-source.ts';
import { readSuiteFile } from '../read-suite-file.ts';
import { refusalWithLines } from '../source.ts';
import { suiteTyping } from '../typing.ts';
import { hasVariables } from '../variables.ts';
import { asYaml, suiteText } from '../write-suite-file.ts';
import { mapping, Notes, parsedAs, type Converted, type Importing } from './converted.ts';
import { listAll, ON_DISK, type Files } from './files.ts';
import { convert, type SuiteSource } from './formats.ts';
import { readTools, toolsSeenIn } from './tools.ts';

export interface ImportOptions {
  name?: string;
  /** Files of function tools, MCP tool lists or OpenAPI documents. */
  tools?: string[];
  /** A text file. */
  instructions?: string;
  /** Shared by every scenario. */
  criteria?: object[];
  world?: World;
}

const PLACEHOLDER: Agent = {
  name: 'my-agent',
  type: 'openai-chat',
  baseUrl: 'http://127.0.0.1:8080/v1',
  model: 'my-model',
};
const PLACEHOLDER_WORLD: World = { url: 'http://127.0.0.1:8081' };

async function validSuite(value: unknown): Promise<Suite> {
  const suite = validated(Suite, value);
  await validatedContents(suite, (await loadWorld(suite.world, OPERATOR_TENANT))?.saved);
  return suite;
}

/** Validates a suite. `refusalOf` turns its problems into the error to throw, or returns undefined to let them pass. */
async function validateImported(
  value: unknown,
  refusalOf: (problems: Problem[]) => Refusal | undefined,
): Promise<Suite | undefined> {
  try {
    return await validSuite(value);
  } catch (error) {
    const refusal = error instanceof Refusal && error.problems.length ? refusalOf(error.problems) : error;
    if (refusal) throw refusal;
    return undefined;
  }
}

/** A suite file's value with its variables unexpanded. Problems in values that hold a variable are ignored. */
async function asItIs({ file, source }: SuiteSource): Promise<object> {
  const { $schema: _, ...value } = source.value as Record<string, unknown>;
  const refusal = await readSuiteFile(file, process.env).then(
    () => undefined,
    (error: Error) => error,
  );
  if (!refusal) return value;
  if (!hasVariables(JSON.stringify(value))) throw refusal;
  const valueAt = (path: Problem['path']) =>
    path.reduce((held: unknown, key) => (held as Record<string, unknown> | undefined)?.[key], value);
  await validateImported(value, (problems) => {
    const certain = problems.filter(
      ({ path }) => typeof valueAt(path) !== 'string' || !hasVariables(valueAt(path) as string),
    );
    return certain.length ? refusalWithLines(file, source, certain) : undefined;
  });
  return value;
}

async function agentOf(converted: Converted, options: ImportOptions, importing: Importing): Promise<Agent> {
  const { files, notes } = importing;
  const agent = { ...PLACEHOLDER, ...converted.agent };
  if (!converted.agent?.model) notes.add('The file names no agent to call. Fill in `agent`.');
  if (options.instructions) agent.instructions = await files.read(options.instructions);
  const defined = options.tools?.length ? await readTools(options.tools, importing) : (agent.tools ?? []);
  const names = new Set(defined.map(({ name }) => name));
  const undefinedTools = toolsSeenIn(converted.calls?.filter(({ name }) => !names.has(name)) ?? []);
  for (const { name } of undefinedTools)
    notes.add('Some tools are known only from their calls. Give their definitions (--tools).', name);
  const tools = [...defined, ...undefinedTools];
  return { ...agent, tools: tools.length ? tools : undefined };
}

/** A problem in a scenario is given the line that it came from. */
function refusalFor(file: string, { scenarios }: Converted, problems: Problem[]): Refusal {
  const lines = problems.map((problem) => {
    const [list, index] = problem.path;
    const entry = list === 'scenarios' ? scenarios[index as number]?.entry : undefined;
    const source = { value: undefined, lineOf: () => entry?.source.lineOf([]) ?? 1 };
    return refusalWithLines(entry?.file || file, source, [problem]).message;
  });
  return new Refusal('invalid', lines.join('\n'));
}

async function suiteOf(
  file: string,
  converted: Converted,
  options: ImportOptions,
  importing: Importing,
): Promise<Suite> {
  const { notes } = importing;
  if (!converted.scenarios.length && !converted.isToolsOnly)
    throw new Refusal('invalid', [`${file}: It holds no scenario to import.`, ...notes.list()].join('\n'));
  const agent = await agentOf(converted, options, importing);
  const name = options.name ?? converted.name ?? 'Imported scenarios';
  if (!options.name)
    notes.add(
      `The suite is named \`${name}\`, and a push replaces a stored suite of that name. Choose another with --name.`,
    );
  const lacksWorld = converted.needsWorld && !options.world;
  if (lacksWorld)
    notes.add(
      'The checks compare the end state of a world, which the tasks do not hold. Give the address of their sandbox (--world).',
    );

  const value = {
    name,
    agent,
    world: lacksWorld ? PLACEHOLDER_WORLD : options.world,
    criteria: options.criteria?.length ? options.criteria : undefined,
    // Another format's `{{today}}` is plain text.
    scenarios: converted.scenarios.map(({ scenario }) => asWritten(scenario)),
  };
  const suite = (await validateImported(value, (problems) => refusalFor(file, converted, problems)))!;
  for (const { name, criteria } of planScenarios(suite)) {
    if (!isRunnable(criteria)) notes.add('A scenario with no criterion cannot run until you add one.', name);
  }
  return suite;
}

async function read(paths: string[], options: ImportOptions, files: Files) {
  const importing = { files, notes: new Notes() };
  const listed = await listAll(paths, files);
  const found = await convert(listed, importing);
  if (!('source' in found)) {
    const suite = await suiteOf(listed[0]!, found, options, importing);
    return { suite, notes: importing.notes.list() };
  }
  const unused = Object.values(options).some((given) => [given ?? []].flat().length);
  return { written: found, notes: unused ? ['This is a suite already, so the options were not used.'] : [] };
}

/** Converts files of another format into a suite file's text. */
export async function importFile(
  paths: string[],
  options: ImportOptions = {},
): Promise<{ yaml: string; notes: string[] }> {
  const { suite, written, notes } = await read(paths, options, ON_DISK);
  return { yaml: suite ? suiteText(suite) : asYaml(await asItIs(written)), notes };
}

/** Converts files into a suite that can be pushed as it is. No variable is filled in. */
export async function importSuite(
  paths: string[],
  options: ImportOptions,
  files: Files,
): Promise<{ suite: Suite; notes: string[] }> {
  const { suite, written, notes } = await read(paths, options, files);
  if (suite) return { suite, notes };
  const { file, source } = written;
  const { $schema: _, ...value } = source.value as Record<string, unknown>;
  if (hasVariables(JSON.stringify(value))) notes.push('Variables such as `${NAME}` were kept as text. Replace them.');
  try {
    const writtenOut = writeOut(value as JsonObject);
    return { suite: await atOrigins(writtenOut, () => validSuite(writtenOut.suite)), notes };
  } catch (error) {
    throw error instanceof Refusal && error.problems.length ? refusalWithLines(file, source, error.problems) : error;
  }
}

export async function importTools(paths: string[], files: Files): Promise<{ tools: Tool[]; notes: string[] }> {
  const notes = new Notes();
  return { tools: await readTools(paths, { files, notes }), notes: notes.list() };
}

/** A file that lists criteria, at its top or under `criteria`. They are validated with what they are added to. */
export async function readCriteria(file: string): Promise<object[]> {
  const text = await ON_DISK.read(file);
  const inList: typeof suiteTyping = (path) => suiteTyping(path[0] === 'criteria' ? path : ['criteria', ...path]);
  const source = await parseSource(file, text, inList);
  const list = z.array(z.union([z.string().transform((wording) => ({ text: wording })), mapping]));
  return isObject(source.value)
    ? parsedAs(file, source, z.object({ criteria: list })).criteria
    : parsedAs(file, source, list);
}
