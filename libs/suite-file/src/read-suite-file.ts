import { dirname, resolve } from 'node:path';
import { atOrigins, Suite, writeOut, type Agent } from '@greenroom/definitions';
import { Refusal, refuseIfAny, type Problem } from '@greenroom/errors';
import { isObject, type JsonObject } from '@greenroom/json';
import { validatedContents } from '@greenroom/suite-validation';
import { validated } from '@greenroom/validation';
import { readAgentServer, type AgentServer } from './agent-server.ts';
import { hasFunctionAgent, withFunctionAgent } from './function-agent.ts';
import { readText } from './read-text.ts';
import { SuiteSources, type Environment } from './suite-sources.ts';
import { variablesSentBy } from './variables.ts';
import { readWorld } from './world-files.ts';

export interface SuiteFile {
  path: string;
  suite: Suite;
  /** How to start the agent. Only the CLI reads it, and it is never sent to a server. */
  agentServer?: AgentServer;
  /** The agent is a function, so only a test runner can play it. */
  isFunction: boolean;
  /** The other files that were read for it. */
  otherFiles: string[];
  /** Turns problems with the suite, such as those that a server reports, into a refusal with files and lines. */
  locate: (problems: Pick<Problem, 'path' | 'message'>[]) => Refusal;
  /** Where the scenario at this index can be replaced. Nothing if it is made from defaults or a table. */
  placeToEdit: (index: number) => { file: string; index: number } | undefined;
}

export interface ReadOptions {
  asFunction?: boolean;
  /** Is given a way to list the other files that the suite now depends on, even if reading it fails. */
  onSources?: (list: () => Promise<string[]>) => void;
}

/** Reads a YAML or JSON suite, or refuses it with the file, line and likely fix of each mistake. */
export async function readSuiteFile(
  file: string,
  environment: Environment,
  { asFunction = false, onSources }: ReadOptions = {},
): Promise<SuiteFile> {
  const sources = new SuiteSources(file, environment);
  onSources?.(() => sources.current());
  try {
    const { $schema: _, agentServer, ...fields } = await sources.readOwn();
    const isFunction = asFunction || hasFunctionAgent(fields);
    const written = isFunction ? withFunctionAgent(fields) : fields;
    const gathered = await sources.gather(written);
    const writtenOut = writeOut(gathered.suite, gathered.included);
    const suite = await atOrigins(writtenOut, () => completed(validated(Suite, writtenOut.suite), file, sources));
    noteVariables(suite, written, environment);
    return {
      path: file,
      suite,
      agentServer: isFunction ? undefined : readAgentServer(agentServer, file, environment),
      isFunction,
      otherFiles: sources.files,
      locate: (problems) =>
        sources.refusal(problems.map(({ path, message }) => ({ ...writtenOut.originOf(path), message }))),
      placeToEdit(index) {
        const place = sources.placeOf(writtenOut.originOf(['scenarios', index]).path);
        return writtenOut.isPlain(index) ? { file: place.file, index: place.path[1] as number } : undefined;
      },
    };
  } catch (error) {
    throw error instanceof Refusal && error.problems.length ? sources.refusal(error.problems) : error;
  }
}

/** The suite with the contents of the files that its agent and its world name, once its parts are found to fit. */
async function completed(suite: Suite, file: string, sources: SuiteSources): Promise<Suite> {
  const { agent, world } = suite;
  const names = [...(agent.knowledge ?? []).map((one) => one.file), world?.stateFile, world?.codeFile];
  sources.files.push(...names.flatMap((name) => (name ? beside(file, name) : [])));
  const { whole, saved } = world ? await readWorld(world, file) : {};
  if (whole) suite.world = whole;
  await validatedContents(suite, saved);
  return { ...suite, agent: await withKnowledgeFiles(agent, file) };
}

/** Gives the agent, the sandbox and each model its `variables`, so that the server can keep their values out of the log. */
function noteVariables({ agent, models, world }: Suite, written: JsonObject, environment: Environment): void {
  const writtenModels = isObject(written.models) ? written.models : {};
  for (const [holder, asWritten] of [
    [agent, written.agent],
    [world, written.world],
    [models?.customer, writtenModels.customer],
    [models?.judge, writtenModels.judge],
  ] as const) {
    const variables = variablesSentBy(asWritten, environment);
    if (holder && Object.keys(variables).length) holder.variables = { ...holder.variables, ...variables };
  }
}

const beside = (suiteFile: string, file: string) => resolve(dirname(suiteFile), file);

/** The agent with each knowledge file's text in place of its name, since a server reads no files. */
async function withKnowledgeFiles(agent: Agent, suiteFile: string): Promise<Agent> {
  if (!agent.knowledge) return agent;
  const reading = agent.knowledge.map(async ({ file, ...source }, index) => {
    if (file === undefined) return source;
    const text = await readText(beside(suiteFile, file)).catch((error: Refusal) =>
      refuseIfAny([{ code: 'invalid_value', path: ['agent', 'knowledge', index, 'file'], message: error.message }]),
    );
    return { ...source, text: text! };
  });
  return { ...agent, knowledge: await Promise.all(reading) };
}
