import { z } from 'zod';
import type { Scenario } from '@greenroom/definitions';
import { asText, isObject, parsedIfJson, type Json, type JsonObject } from '@greenroom/json';
import type { Importing, Notes } from '../converted.ts';
import { isFileReference, referenced, rendered, valueOfFile } from './references.ts';

const MESSAGE_VARIABLE = /^(prompt|(user_?)?(message|query|question|input))$/i;

const EARLIER_TURNS = /\{%-?\s*for \w+ in _conversation\b[^]*?endfor\s*-?%\}/;

const content = z.union([
  z.string(),
  z.array(z.object({ text: z.string() })).transform((parts) => parts.map(({ text }) => text).join('\n')),
]);
const chat = z.array(z.object({ role: z.string(), content }));

/** A prompt's templates. Plain text is sent as the user's message. */
export interface Prompt {
  system?: string;
  messages: { role: string; content: string }[];
  isPlainText?: boolean;
  /** It repeats the earlier tests and their replies, so the tests are the turns of one conversation. */
  continues?: boolean;
}

const isSystem = ({ role }: { role: string }) => role === 'system' || role === 'developer';

async function firstOf(file: string, prompts: unknown[], importing: Importing): Promise<Json | undefined> {
  const first = isObject(prompts[0]) ? (prompts[0].raw ?? prompts[0].id ?? Object.keys(prompts[0])[0]) : prompts[0];
  if (typeof first !== 'string') return undefined;
  const isPath = isFileReference(first) || /^[^\s{]+\.\w{2,5}(:\w+)?$/.test(first);
  if (!isPath) return first;
  const [path, ...others] =
    (await referenced(file, first, importing, (pattern) => importing.files.list(pattern))) ?? [];
  if (!path) return undefined;
  const text = await referenced('', path, importing, (one) => importing.files.read(one));
  // One text file may hold several prompts.
  const [own, ...more] = path.endsWith('.txt') ? (text?.split(/^---$/m) ?? []) : [text];
  if (others.length + more.length) importing.notes.add('Only the first prompt was taken.');
  return /\.ya?ml$/i.test(path) && text ? valueOfFile('', path, importing) : own?.trim();
}

/** The first prompt. Nothing, if there is one that cannot be read. */
export async function promptOf(file: string, prompts: unknown[], importing: Importing): Promise<Prompt | undefined> {
  if (!prompts.length) return { messages: [] };
  if (prompts.length > 1) importing.notes.add('Only the first prompt was taken.');
  const first = await firstOf(file, prompts, importing);
  if (first === undefined) return undefined;
  const own = typeof first === 'string' ? first.replace(EARLIER_TURNS, '') : first;
  const continues = own !== first;
  const messages = chat.safeParse(parsedIfJson(own)).data;
  if (!messages && continues) return { messages: [], continues };
  if (!messages) {
    const text = asText(first);
    return /^\s*\[\s*\{\s*("role"|%)/.test(text)
      ? undefined
      : { messages: [{ role: 'user', content: text }], isPlainText: true };
  }
  return {
    system:
      messages
        .filter(isSystem)
        .map((message) => message.content)
        .join('\n\n') || undefined,
    messages: messages.filter((message) => !isSystem(message)),
    continues,
  };
}

/** The variable that holds the customer's message, where no prompt says which it is. */
function messageAmong(vars: JsonObject, anyName: boolean, notes: Notes): string | undefined {
  const names = Object.keys(vars);
  const name = anyName && names.length === 1 ? names[0] : names.find((one) => MESSAGE_VARIABLE.test(one));
  if (name === undefined) return undefined;
  notes.add("No prompt that could be read uses a variable, so this one was taken for the customer's message.", name);
  return asText(vars[name]!);
}

export const usesVariables = (prompt?: Prompt): boolean =>
  Boolean(prompt?.messages.some((message) => /\{[{%]/.test(message.content)));

/**
 * What a test of one turn sends. `system` is the part of the prompt that differs between tests, and so cannot be the
 * agent's instructions.
 */
export function openingOf(
  prompt: Prompt | undefined,
  system: string | undefined,
  vars: JsonObject,
  notes: Notes,
): Pick<Scenario, 'script' | 'history'> | undefined {
  const fromVariable = usesVariables(prompt) || system ? undefined : messageAmong(vars, Boolean(prompt), notes);
  if (fromVariable !== undefined) return { script: [fromVariable] };
  const messages = prompt?.messages.map(({ role, content: text }) => ({ role, text: rendered(text, vars) })) ?? [];
  const preface = system && rendered(system, vars);
  if (!messages.length || messages.some(({ text }) => text === undefined) || (system && !preface)) return undefined;
  const answered = messages.findLastIndex(({ role }) => role === 'assistant') + 1;
  if (answered === messages.length) return undefined;
  if (system) notes.add("The system prompt differs between tests, so it opens the customer's message.");
  const history = messages
    .slice(0, answered)
    .map(({ role, text }) => (role === 'assistant' ? { agent: text } : { customer: text }));
  const lines = [preface, ...messages.slice(answered).map(({ text }) => text)];
  return { script: [lines.filter(Boolean).join('\n\n')], history: history.length ? history : undefined };
}
