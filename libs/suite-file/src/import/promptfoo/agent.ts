import { z } from 'zod';
import type { Agent, Tool } from '@greenroom/definitions';
import { Refusal } from '@greenroom/errors';
import { mapping, type Importing } from '../converted.ts';
import { readTools, toolsIn } from '../tools.ts';
import { referenced } from './references.ts';

const OPENAI = /^openai:(?:(chat|responses):)?(?!assistant|completion|embedding|image|realtime)(.+)$/;
const PARAMETERS = [
  'temperature',
  'top_p',
  'max_tokens',
  'max_completion_tokens',
  'max_output_tokens',
  'seed',
  'reasoning_effort',
];

export const provider = z.union([
  z.string().transform((id) => ({ id, config: undefined })),
  z.object({ id: z.string().optional(), config: mapping.nullish() }),
]);

async function toolsOf(file: string, declared: unknown[], importing: Importing): Promise<Tool[] | undefined> {
  const tools: Tool[] = [];
  for (const value of declared) {
    try {
      const found =
        typeof value === 'string'
          ? await referenced(file, value, importing, (path) => readTools([path], importing))
          : toolsIn(file, { value, lineOf: () => 1 }, importing.notes);
      tools.push(...(found ?? []));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      importing.notes.add("A tool in its provider's own format was left out.");
    }
  }
  return tools.length ? tools : undefined;
}

export async function agentOf(
  file: string,
  providers: z.infer<typeof provider>[],
  importing: Importing,
): Promise<Partial<Agent>> {
  const { notes } = importing;
  if (providers.length > 1) notes.add('Only the first provider was taken.');
  const { id = '', config } = providers[0] ?? {};
  const { apiBaseUrl, tools: declared, functions, functionToolCallbacks, ...rest } = config ?? {};
  const tools = await toolsOf(file, [declared ?? [], functions ?? []].flat(), importing);
  const [, api, model] = OPENAI.exec(id) ?? [];
  if (!model) {
    if (providers.length) notes.add('The provider was left out: only `openai:` ones are converted.');
    return { tools };
  }

  const { carried = [], other = [] } = Object.groupBy(Object.entries(rest), ([key]) =>
    PARAMETERS.includes(key) ? 'carried' : 'other',
  );
  notes.leftOut(Object.fromEntries(other), 'providers[0].config.');
  if (functionToolCallbacks)
    notes.add(
      '`functionToolCallbacks` were left out, since a test reaches no real tool. Save responses under `toolResponses`.',
    );
  notes.add('No key was carried over. Add one, such as `apiKey: ${OPENAI_API_KEY}`, under `agent`.');
  return {
    type: api === 'responses' ? 'openai-responses' : 'openai-chat',
    baseUrl: typeof apiBaseUrl === 'string' ? apiBaseUrl : 'https://api.openai.com/v1',
    model,
    parameters: carried.length ? Object.fromEntries(carried) : undefined,
    tools,
  };
}
