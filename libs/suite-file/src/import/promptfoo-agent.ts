import { dirname, resolve } from 'node:path';
import { z } from 'zod';
import type { Agent, Tool } from '@greenroom/definitions';
import { isObject, parsedIfJson } from '@greenroom/json';
import { readText } from '../read-text.ts';
import type { Notes } from './converted.ts';
import { functionTool, mapping, readTools } from './tools.ts';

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
  z.object({ id: z.string().optional(), config: mapping.optional() }),
]);

/** Reads a `file://` reference to a data file. One that is missing or is code gets a note instead: code is never run. */
async function referenced<T>(file: string, reference: string, read: (path: string) => Promise<T>, notes: Notes) {
  const isData = /^file:\/\/.*\.(json|ya?ml|txt|md)$/i.test(reference);
  const found = isData
    ? await read(resolve(dirname(file), reference.slice('file://'.length))).catch(() => undefined)
    : undefined;
  if (found === undefined) notes.add('A file that is missing, unreadable or code was left out.', reference);
  return found;
}

async function instructionsOf(file: string, prompts: unknown[], notes: Notes): Promise<string | undefined> {
  if (prompts.length > 1) notes.add('Only the first prompt was taken.');
  const first = isObject(prompts[0]) ? (prompts[0].raw ?? prompts[0].id) : prompts[0];
  if (typeof first !== 'string') return undefined;
  const prompt = first.startsWith('file://') ? await referenced(file, first, readText, notes) : first;
  const chat = z.array(z.object({ role: z.string(), content: z.string() })).safeParse(parsedIfJson(prompt ?? '')).data;
  if (chat?.some(({ role }) => role !== 'system')) notes.add("Only the prompt's system message was taken.");
  const instructions = chat ? chat.find(({ role }) => role === 'system')?.content : prompt;
  if (/\{[{%]/.test(instructions ?? ''))
    notes.add("The prompt's placeholders were not filled in. Edit `agent.instructions`.");
  return instructions;
}

async function toolsOf(file: string, declared: unknown[], notes: Notes): Promise<Tool[]> {
  const tools: Tool[] = [];
  for (const entry of declared) {
    const inline = functionTool.safeParse(entry).data;
    if (inline) tools.push(inline);
    else if (typeof entry === 'string') tools.push(...((await referenced(file, entry, readTools, notes)) ?? []));
    else notes.add('A tool that is not a function was left out.');
  }
  return tools;
}

export async function agentOf(
  file: string,
  prompts: unknown[],
  providers: z.infer<typeof provider>[],
  notes: Notes,
): Promise<Partial<Agent>> {
  if (providers.length > 1) notes.add('Only the first provider was taken.');
  const { id = '', config = {} } = providers[0] ?? {};
  const instructions = await instructionsOf(file, prompts, notes);
  const [, api, model] = OPENAI.exec(id) ?? [];
  if (!model) {
    if (providers.length) notes.add('The provider was left out: only `openai:` ones are converted.');
    return { instructions };
  }

  const { apiBaseUrl, tools: declared = [], functionToolCallbacks, ...rest } = config;
  const { carried = [], other = [] } = Object.groupBy(Object.entries(rest), ([key]) =>
    PARAMETERS.includes(key) ? 'carried' : 'other',
  );
  notes.leftOut(Object.fromEntries(other), 'providers[0].config.');
  if (functionToolCallbacks)
    notes.add(
      '`functionToolCallbacks` were left out, since a test reaches no real tool. Save responses under `toolResponses`.',
    );
  notes.add('No key was carried over. Add one, such as `apiKey: ${OPENAI_API_KEY}`, under `agent`.');
  const tools = await toolsOf(file, [declared].flat(), notes);
  return {
    type: api === 'responses' ? 'openai-responses' : 'openai-chat',
    baseUrl: typeof apiBaseUrl === 'string' ? apiBaseUrl : 'https://api.openai.com/v1',
    model,
    parameters: carried.length ? Object.fromEntries(carried) : undefined,
    instructions,
    tools: tools.length ? tools : undefined,
  };
}
