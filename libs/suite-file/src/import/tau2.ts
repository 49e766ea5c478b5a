import { z } from 'zod';
import type { Criterion, Scenario } from '@greenroom/definitions';
import { isObject } from '@greenroom/json';
import { literal, mapping, parsedAs, type Converted, type Notes } from './converted.ts';
import type { Entry } from './entries.ts';

const MAX_TURNS = 30;
const DEFAULT_BASIS: string[] = ['DB', 'COMMUNICATE'];

const text = z.string().nullish();
const action = z.object({
  name: z.string(),
  arguments: mapping.nullish(),
  compare_args: z.array(z.string()).nullish(),
  requestor: z.enum(['assistant', 'user']).nullish(),
});
type Action = z.infer<typeof action>;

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
  initial_state: z
    .looseObject({ initialization_data: z.looseObject({ agent_data: mapping.nullish() }).nullish() })
    .nullish(),
  evaluation_criteria: z
    .looseObject({
      actions: z.array(action).nullish(),
      communicate_info: z.array(z.coerce.string()).nullish(),
      nl_assertions: z.array(z.string()).nullish(),
      reward_basis: z.array(z.enum(['DB', 'ACTION', 'COMMUNICATE', 'ENV_ASSERTION', 'NL_ASSERTION'])).nullish(),
    })
    .nullish(),
});

function callCheck({ name, arguments: inputs, compare_args: keys }: Action): Criterion {
  const compared = Object.entries(inputs ?? {}).filter(([key]) => keys?.includes(key) ?? true);
  return { called: name, with: compared.length ? literal(Object.fromEntries(compared)) : undefined };
}

/** tau2 ignores commas, so `1628` also stands for `1,628`. */
const phraseCheck = (phrase: string): Criterion =>
  /^[\d.]{4,}$/.test(phrase)
    ? { matches: phrase.replace(/(?<=\d)(?=\d)/g, ',?').replaceAll('.', '\\.') }
    : { says: phrase };

type Task = z.infer<typeof task>;

const isAgents = ({ requestor }: Action) => requestor !== 'user';

/** tau2 scores a task by the parts in its `reward_basis`. Its reference actions are only one way to the right state. */
function criteriaOf({ id, evaluation_criteria: expected }: Task, notes: Notes): Criterion[] {
  const {
    actions,
    communicate_info: phrases,
    nl_assertions: assertions,
    reward_basis: basis,
    ...rest
  } = expected ?? {};
  notes.leftOut(rest, 'evaluation_criteria.', id);
  const counts = (part: string) => (basis ?? DEFAULT_BASIS).some((one) => one === part);
  const { own = [], customers = [] } = Object.groupBy(actions ?? [], (one) => (isAgents(one) ? 'own' : 'customers'));
  if (customers.length)
    notes.add('A customer has no tools here, so the judge is asked whether the agent leads them to their actions.', id);
  const comparesState = Boolean(actions) && counts('DB');
  // With no state to compare, the calls are all that is left of a task that tau2 scores by its environment.
  const checksCalls = counts('ACTION') || (!comparesState && counts('ENV_ASSERTION'));
  return [
    ...(assertions ?? []).map((text) => ({ text })),
    ...customers.map(({ name, arguments: inputs }) => ({
      text: `The agent leads the customer to do this themselves: ${name}(${JSON.stringify(inputs ?? {})})`,
    })),
    ...(comparesState
      ? [{ endsLike: own.map(({ name, arguments: inputs }) => ({ tool: name, with: inputs ?? {} })) }]
      : []),
    ...(checksCalls ? own.map(callCheck) : []),
    ...(phrases ?? []).map(phraseCheck),
  ];
}

function scenarioOf(given: Task, notes: Notes): Scenario {
  const { id, description, user_scenario: user, initial_state: start, evaluation_criteria: _, ...rest } = given;
  const { purpose, ...commentary } = description ?? {};
  const { initialization_data: data, ...otherStart } = start ?? {};
  const { agent_data: state, ...otherData } = data ?? {};
  notes.leftOut(rest, '', id);
  notes.leftOut(commentary, 'description.', id);
  notes.leftOut({ ...otherStart, ...otherData }, 'initial_state.', id);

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
    state: state ?? undefined,
    criteria: criteriaOf(given, notes),
  };
}

export const isTau2Task = (value: unknown): boolean => isObject(value) && 'user_scenario' in value;

export function fromTau2(entries: Entry[], notes: Notes): Converted {
  const tasks = entries.map(({ file, source }) => parsedAs(file, source, task));
  const scenarios = tasks.map((one, index) => ({ scenario: scenarioOf(one, notes), entry: entries[index]! }));
  const actions = tasks.flatMap((one) => one.evaluation_criteria?.actions ?? []).filter(isAgents);
  return {
    name: 'tau2 tasks',
    calls: actions.map(({ name, arguments: input }) => ({ name, input: input ?? undefined })),
    needsWorld: scenarios.some(({ scenario }) => scenario.criteria!.some(({ endsLike }) => endsLike)),
    scenarios,
  };
}
