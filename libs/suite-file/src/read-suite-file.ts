import { dirname, resolve } from 'node:path';
import { OPERATOR_TENANT } from '@greenroom/contracts';
import { Suite, type Agent } from '@greenroom/definitions';
import { Refusal, refuseIfAny, type Problem } from '@greenroom/errors';
import { isObject, type JsonObject } from '@greenroom/json';
import { loadWorld, validatedContents } from '@greenroom/suite-validation';
import { validated } from '@greenroom/validation';
import { readAgentServer, type AgentServer } from './agent-server.ts';
import { hasFunctionAgent, withFunctionAgent } from './function-agent.ts';
import { parseSource } from './parse-source.ts';
import { readText } from './read-text.ts';
import { refusalWithLines } from './source.ts';
import { suiteTyping } from './typing.ts';
import { expandVariables, variablesSentBy } from './variables.ts';
import { withWorldFiles } from './world-files.ts';

type Environment = Record<string, string | undefined>;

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
}

/** Reads a YAML or JSON suite, or refuses it with the file, line and likely fix of each mistake. */
export async function readSuiteFile(
  file: string,
  environment: Environment,
  { asFunction = false } = {},
): Promise<SuiteFile> {
  const text = await readText(file);
  const source = await parseSource(file, text, suiteTyping);
  const locate: SuiteFile['locate'] = (problems) => refusalWithLines(file, source, problems);
  if (!isObject(source.value)) {
    throw locate([
      {
        path: [],
        message:
          'A suite has a `name`, an `agent` and `scenarios`. `greenroom init` writes one, and `greenroom import` converts other formats.',
      },
    ]);
  }
  try {
    const { $schema: _, agentServer, ...fields } = source.value;
    const isFunction = asFunction || hasFunctionAgent(fields);
    const written = isFunction ? withFunctionAgent(fields) : fields;
    const suite = validated(Suite, text.includes('${') ? expandVariables(written, environment) : written);
    const worldFiles = [suite.world?.stateFile, suite.world?.codeFile];
    if (suite.world) suite.world = await withWorldFiles(suite.world, file);
    await validatedContents(suite, (await loadWorld(suite.world, OPERATOR_TENANT))?.saved);
    noteVariables(suite, written, environment);
    const names = [...(suite.agent.knowledge ?? []).map((one) => one.file), ...worldFiles];
    return {
      path: file,
      suite: { ...suite, agent: await withKnowledgeFiles(suite.agent, file) },
      agentServer: isFunction ? undefined : readAgentServer(agentServer, file, environment),
      isFunction,
      otherFiles: names.flatMap((name) => (name ? beside(file, name) : [])),
      locate,
    };
  } catch (error) {
    throw error instanceof Refusal ? locate(error.problems) : error;
  }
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
