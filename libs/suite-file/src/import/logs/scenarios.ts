import { RecordedConversation, type RecordedStep } from '@greenroom/contracts';
import type { Scenario, Tool, ToolResponse, ToolRule } from '@greenroom/definitions';
import { isObject, parsedIfJson, sameJson, type Json, type JsonObject } from '@greenroom/json';
import { validated } from '@greenroom/validation';
import { literal, type Converted, type Importing, type Notes } from '../converted.ts';
import { toolsIn } from '../tools.ts';
import { readLogs } from './recordings.ts';

const NAME_LENGTH = 60;

/** A conversation needs a criterion to be graded, but not to be imported. */
class Conversation extends RecordedConversation {
  static override check = () => [];
}

/** Messages that the agent answered together are one line. */
function scriptOf(transcript: RecordedStep[]): string[] {
  const script: string[] = [];
  for (const [index, { role, text }] of transcript.entries()) {
    if (role === 'customer') script.push(transcript[index - 1]?.role === role ? `${script.pop()}\n${text}` : text);
  }
  return script;
}

/** No agent words a summary or a reason the same way twice. */
const isProse = (value: Json) => typeof value === 'string' && value.trim().split(/\s+/, 4).length > 3;

const conditionsOf = ({ input = {} }: RecordedStep): JsonObject =>
  Object.fromEntries(
    Object.entries(input)
      .filter(([, value]) => !isProse(value))
      .sort(([a], [b]) => (a < b ? -1 : 1)),
  );

function responseOf({ output = null, error }: RecordedStep): ToolResponse {
  if (error !== undefined) return { error };
  // Parsing would turn a very long number into text.
  const parsed = typeof output === 'string' && !/\d{16}/.test(output) ? parsedIfJson(output) : output;
  return { returns: typeof parsed === 'object' && parsed !== null ? parsed : output };
}

/** A rule for each set of inputs, whose responses come in the order of the log. */
function rulesFrom(calls: RecordedStep[]): ToolRule[] {
  const alike = [...Map.groupBy(calls, (call) => JSON.stringify(conditionsOf(call))).values()];
  return (
    alike
      .map((group) => ({ inputs: conditionsOf(group[0]!), responses: group.map(responseOf) }))
      // `when` ignores further inputs, so the rules that name the most go first.
      .sort((a, b) => Object.keys(b.inputs).length - Object.keys(a.inputs).length)
      .map(({ inputs, responses }) => ({
        when: Object.keys(inputs).length ? literal(inputs) : undefined,
        ...(responses.every((one) => sameJson(one as Json, responses[0] as Json))
          ? responses[0]
          : { sequence: responses }),
      }))
  );
}

function scenarioOf(
  { id, transcript, criteria, context, gaps = [] }: Conversation,
  notes: Notes,
): Scenario | undefined {
  const script = scriptOf(transcript);
  for (const { message } of gaps) notes.add(`${message} The scenario lacks that part.`, id);
  if (!script.length) {
    notes.add('A conversation in which the customer says nothing was left out.', id);
    return undefined;
  }
  const calls = transcript.filter(({ role }) => role === 'tool');
  const answered = calls.filter(
    ({ input, rawInput, output, error }) => (input || !rawInput) && (output !== undefined || error !== undefined),
  );
  if (answered.length < calls.length)
    notes.add('A call with no result, or with broken arguments, has no saved response.', id);
  if (/\{\{\s*(input|state)\b/.test(JSON.stringify(answered)))
    notes.add("A tool's result holds `{{input…}}` or `{{state…}}`, which a run would fill in. Reword it.", id);

  const responses = [...Map.groupBy(answered, ({ text }) => text)].map(
    ([tool, own]) => [tool, rulesFrom(own)] as const,
  );
  const opening = script[0]!.slice(0, NAME_LENGTH).toWellFormed().replace(/\s+/g, ' ').trim();
  return {
    name: `${id.slice(0, NAME_LENGTH)}: ${opening}`,
    context,
    script,
    toolResponses: responses.length ? Object.fromEntries(responses) : undefined,
    criteria: criteria.length
      ? criteria.map(({ label: _label, shared: _shared, ...criterion }) => criterion)
      : undefined,
  };
}

/** One scenario for each conversation: the customer's lines as the script, and the tools' results as saved responses. */
export async function fromLogs(paths: string[], importing: Importing): Promise<Converted> {
  const { notes } = importing;
  const tools = new Map<string, Tool>();
  const policies = new Set<string>();
  const calls: Converted['calls'] = [];
  const found = await readLogs(paths, importing, (recording, { entry, tools: declared }) => {
    const conversation = validated(Conversation, { ...recording, criteria: recording.criteria ?? [] });
    const listed = parsedIfJson(declared ?? []);
    const source = {
      value: Array.isArray(listed) ? listed.filter(isObject) : [],
      lineOf: () => entry.source.lineOf([]),
    };
    for (const tool of toolsIn(entry.file, source, notes)) tools.set(tool.name, tool);
    if (conversation.instructions) policies.add(conversation.instructions);
    for (const { role, text, input } of conversation.transcript) if (role === 'tool') calls.push({ name: text, input });
    const scenario = scenarioOf(conversation, notes);
    return scenario ? [{ scenario, entry }] : [];
  });
  if (policies.size > 1) notes.add('The system prompt differs between conversations. The first was taken.');
  notes.add("The scenarios hold real customers' words and records. Remove personal details before you share the file.");
  return {
    name: 'Logged conversations',
    agent: { instructions: [...policies][0], tools: [...tools.values()] },
    calls,
    scenarios: found.flat(),
  };
}
