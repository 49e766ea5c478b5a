import { dirname, resolve } from 'node:path';
import type { Agent } from '@greenroom/definitions';
import { refuseIfAny, type Refusal } from '@greenroom/errors';
import { readText } from './read-text.ts';

/** The agent with each knowledge file's text in place of its name, since a server reads no files. */
export async function withKnowledgeFiles(agent: Agent, suiteFile: string): Promise<Agent> {
  if (!agent.knowledge) return agent;
  const reading = agent.knowledge.map(async ({ file, ...source }, index) => {
    if (file === undefined) return source;
    const text = await readText(resolve(dirname(suiteFile), file)).catch((error: Refusal) =>
      refuseIfAny([{ code: 'invalid_value', path: ['agent', 'knowledge', index, 'file'], message: error.message }]),
    );
    return { ...source, text: text! };
  });
  return { ...agent, knowledge: await Promise.all(reading) };
}
