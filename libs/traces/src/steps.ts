// Turns a turn's trace into the steps that are not on record yet, each with its place among those that are.
import { actsOfCall, gap, withMeaning, type Act, type AttemptEvent } from '@greenroom/connectors';
import type { AgentSpan, ToolCall, Traced } from '@greenroom/contracts';
import type { Agent } from '@greenroom/definitions';
import { asText, isObject, type Json } from '@greenroom/json';
import { haveSameInputs, mayHaveSameInputs, pair } from './pairing.ts';
import type { TurnTrace } from './turn-trace.ts';

export interface TracedAct {
  act: Act;
  traced: Traced;
}

/** One of a turn's events, with its version. */
export type Recorded = AttemptEvent & { version: number };

/** Something that the trace shows. It has a name if it is a call. */
interface Happening {
  span: string;
  at: number;
  round?: string;
  name?: string;
  input?: Json;
  acts: Act[];
}

const NOT_CAPTURED = gap(
  'not_captured',
  "A tool's span lacks its inputs or its response, or holds them cut short. Turn on the instrumentation's capture of content, and lift any limit on an attribute's length.",
  ['tools'],
);

/** The agent that a span shows at work. A step of a framework is one only if the definition says so. */
export function specialistOf({ kind, name }: AgentSpan, { specialists = [], ignore = [] }: Agent): string | undefined {
  if (kind === 'step') return specialists.find((specialist) => specialist.name === name)?.name;
  return (kind === 'agent' || kind === 'handoff') && !ignore.includes(name!) ? name : undefined;
}

const argumentsOf = (input: Json | undefined) => asText(input ?? null);

function actsOfSpan({ id, callId = id, name = '', input, output, error, lacksOutput }: AgentSpan, agent: Agent): Act[] {
  const acts = actsOfCall({ id: callId, name, arguments: argumentsOf(input), result: { output, error } }, agent);
  return isObject(input) && !lacksOutput ? acts : [...acts, NOT_CAPTURED];
}

function happeningsIn({ spans, calls, transfers, unseen }: TurnTrace, agent: Agent): Happening[] {
  const requested = (origin: ToolCall['origin']) => (request: TurnTrace['unseen'][number]) => {
    const { span, at, id = span.id, name, input } = request;
    const call = { id, name, input: isObject(input) ? input : undefined, origin };
    const tool = agent.tools?.find((one) => one.name === name);
    return { span: span.id, at, name, input, acts: withMeaning(call, tool) };
  };
  const routes = spans.flatMap((span): Happening[] => {
    const specialist = specialistOf(span, agent);
    return specialist ? [{ span: span.id, at: span.start!, acts: [{ kind: 'route', specialist }] }] : [];
  });
  const ran = calls.map((call): Happening => {
    const { id, start, round, name, input } = call;
    return { span: id, at: start!, round, name, input, acts: actsOfSpan(call, agent) };
  });
  const lookedUp = spans.flatMap(({ id, start, passages }): Happening[] =>
    passages ? [{ span: id, at: start!, acts: passages.map((passage) => ({ kind: 'knowledge', ...passage })) }] : [],
  );
  const asked = [...transfers.map(requested('native')), ...unseen.map(requested('unanswered'))];
  return [...routes, ...ran, ...lookedUp, ...asked].sort((a, b) => a.at - b.at);
}

/** What makes two steps other than calls the same. */
function keyOfAct(act: Act): string | undefined {
  if (act.kind === 'route') return `route ${act.specialist}`;
  if (act.kind === 'handoff') return `handoff ${act.handoff} ${Boolean(act.failed)}`;
  return act.kind === 'knowledge' ? `knowledge ${act.text}` : undefined;
}

function keyOfEvent({ type, data }: AttemptEvent): string | undefined {
  if (type === 'SpecialistChosen') return keyOfAct({ kind: 'route', ...data });
  if (type === 'HandedOff') return keyOfAct({ kind: 'handoff', ...data });
  return type === 'KnowledgeUsed' ? keyOfAct({ kind: 'knowledge', ...data }) : undefined;
}

/**
 * `recorded` are the turn's events, and `next` is the version at which the next turn begins. A step goes before the next
 * call that was also seen another way, or else before the agent's answer.
 */
export function newSteps(trace: TurnTrace, recorded: Recorded[], next: number | undefined, agent: Agent): TracedAct[] {
  const happenings = happeningsIn(trace, agent);
  const recordedCalls = recorded.flatMap(({ type, data, version }) =>
    type === 'ToolAnswered' ? { ...data.call, span: data.traced?.span, version } : [],
  );
  const seenTwice = pair(
    happenings.filter(({ name }) => name !== undefined),
    new Set(recordedCalls),
    (happening, call) => happening.span === call.span,
    haveSameInputs,
    mayHaveSameInputs,
  );

  // An answer may be several messages, such as a text and its buttons. It starts after the last call on record.
  const messages = recorded.filter(({ type, data }) => type === 'AgentReplied' && data.text !== undefined);
  const lastCall = recordedCalls.findLast(({ span }) => !span)?.version ?? 0;
  const answer = messages.find(({ version }) => version > lastCall) ?? messages.at(-1);
  const followsCalls = answer && seenTwice.values().every(({ version }) => version < answer.version);
  const known = new Set(recorded.map(keyOfEvent));
  const steps: TracedAct[] = [];
  let placed = 0;
  let lastRoute: string | undefined;
  const placeBefore = (version?: number) => {
    for (; placed < steps.length; placed++) steps[placed]!.traced.before = version;
  };
  for (const happening of happenings) {
    const twin = seenTwice.get(happening);
    if (twin) placeBefore(twin.version);
    for (const act of twin ? [] : happening.acts) {
      const key = keyOfAct(act);
      if (key && (known.has(key) || key === lastRoute)) continue;
      // A turn may come back to an agent, but a second span of the same agent is no new route.
      if (act.kind === 'route') lastRoute = key;
      else known.add(key);
      steps.push({ act, traced: { span: happening.span, round: happening.round } });
    }
  }
  placeBefore(followsCalls ? answer.version : next);
  return steps;
}
