import { z } from 'zod';
import type { Criterion, Scenario } from '@greenroom/definitions';
import type { Source } from '../source.ts';
import { parsedAs, type Converted, type Notes } from './converted.ts';
import { mapping } from './tools.ts';

const MAX_TURNS = 30;

const text = z.string().nullish();
const action = z.object({
  name: z.string(),
  arguments: mapping.nullish(),
  compare_args: z.array(z.string()).nullish(),
  requestor: text,
});
const task = z.looseObject({
  id: z.coerce.string(),
  description: z.looseObject({ purpose: text }).nullish(),
  user_scenario: z.object({
    persona: text,
    instructions: z.union([
      z.string(),
      z.object({ reason_for_call: text, known_info: text, unknown_info: text, task_instructions: text }),
    ]),
  }),
  evaluation_criteria: z
    .looseObject({
      actions: z.array(action).nullish(),
      communicate_info: z.array(z.coerce.string()).nullish(),
      nl_assertions: z.array(z.string()).nullish(),
    })
    .nullish(),
});

function callCheck({ name, arguments: inputs, compare_args: keys }: z.infer<typeof action>): Criterion {
  const compared = Object.entries(inputs ?? {}).filter(([key]) => keys?.includes(key) ?? true);
  return { called: name, with: compared.length ? Object.fromEntries(compared) : undefined };
}

/** tau2 ignores commas, so `1628` also stands for `1,628`. */
const phraseCheck = (phrase: string): Criterion =>
  /^[\d.]{4,}$/.test(phrase)
    ? { matches: phrase.replace(/(?<=\d)(?=\d)/g, ',?').replaceAll('.', '\\.') }
    : { says: phrase };

function scenarioOf(
  { id, description, user_scenario: user, evaluation_criteria: expected, ...rest }: z.infer<typeof task>,
  notes: Notes,
): Scenario {
  const { purpose, ...commentary } = description ?? {};
  const { actions, communicate_info: phrases, nl_assertions: assertions, ...otherCriteria } = expected ?? {};
  notes.leftOut(rest, '', id);
  notes.leftOut(commentary, 'description.', id);
  notes.leftOut(otherCriteria, 'evaluation_criteria.', id);
  if (actions?.some(({ requestor }) => requestor === 'user'))
    notes.add("The customer's own actions were left out: a customer has no tools.", id);

  const brief = typeof user.instructions === 'string' ? { task_instructions: user.instructions } : user.instructions;
  return {
    id: id.length < 90 ? `task-${id}` : undefined,
    name: `Task ${id}${purpose ? `: ${purpose.trim().split('\n')[0]}` : ''}`.slice(0, 200).trim(),
    persona: user.persona ?? undefined,
    objective: [
      brief.reason_for_call,
      brief.task_instructions,
      brief.unknown_info && `What you do not know: ${brief.unknown_info}`,
    ]
      .filter(Boolean)
      .join('\n\n'),
    facts: brief.known_info ? { known: brief.known_info } : undefined,
    maxTurns: MAX_TURNS,
    criteria: [
      ...(assertions ?? []).map((text) => ({ text })),
      ...(actions ?? []).filter(({ requestor }) => requestor !== 'user').map(callCheck),
      ...(phrases ?? []).map(phraseCheck),
    ],
  };
}

export function fromTau2(file: string, source: Source, notes: Notes): Converted {
  const isList = Array.isArray(source.value);
  const tasks = isList
    ? parsedAs(file, source, z.array(task))
    : parsedAs(file, source, z.object({ tasks: z.array(task) })).tasks;
  notes.add(
    "tau2's database is not in the tasks, so tools get generic responses until you save some under `toolResponses`.",
  );
  notes.add(
    "tau2's comparison of the database was left out. In its place, each reference action is a required check, look-ups included.",
  );
  const scenarios = tasks.map((one) => scenarioOf(one, notes));
  const names = new Set(scenarios.flatMap(({ criteria = [] }) => criteria.flatMap(({ called }) => called ?? [])));
  const tools = [...names].sort().map((name) => ({ name, parameters: { type: 'object' } }));
  return {
    name: 'tau2 tasks',
    agent: { tools },
    scenarios,
    lineOf: (index) => source.lineOf(isList ? [index] : ['tasks', index]),
  };
}
