import type { AttemptEventType, Step, StoredEvent } from '@greenroom/contracts';

type AttemptEvent = StoredEvent<AttemptEventType>;

/** The step that an event adds to its attempt's transcript, if any. */
export function stepOf({ type, data, version: step }: AttemptEvent): Step | undefined {
  switch (type) {
    case 'CustomerSpoke':
      return { step, turn: data.turn, role: 'customer', text: data.text, payload: data.payload };
    case 'AgentReplied': {
      const { turn, text, latencyMs, card, buttons, approvalOf } = data;
      return text === undefined ? undefined : { step, turn, role: 'agent', text, latencyMs, card, buttons, approvalOf };
    }
    case 'ToolAnswered':
      return {
        step,
        turn: data.turn,
        role: 'tool',
        text: data.call.name,
        call: data.call,
        ...(data.changes && { changes: data.changes }),
      };
    case 'SpecialistChosen':
      return { step, turn: data.turn, role: 'route', text: data.specialist };
    case 'HandedOff':
      return { step, turn: data.turn, role: 'handoff', text: data.handoff, handoff: data.handoff };
    case 'KnowledgeUsed':
      return { step, turn: data.turn, role: 'knowledge', text: data.text, source: data.source };
    case 'AgentThought':
      return { step, turn: data.turn, role: 'thought', text: data.text };
    default:
      return undefined;
  }
}

/** In the order in which the steps took place, except that late ones come last. */
export function transcriptOf(events: readonly AttemptEvent[]): Step[] {
  const end = events.findLast(({ type }) => type === 'ConversationEnded')?.version ?? Infinity;
  const steps: Step[] = [];
  const places = new Map<Step, number>();
  for (const event of events) {
    const step = stepOf(event);
    const traced = 'traced' in event.data ? event.data.traced : undefined;
    if (step) {
      steps.push(step);
      if (traced) step.traced = true;
      if (step.step > end) step.late = true;
      else if (traced?.before) places.set(step, traced.before - 0.5);
    }
    // What an agent did in a sandbox by itself has no step of its own. Checks and the judge get no thoughts.
    if (event.type !== 'StateChanged') continue;
    const last = steps.findLast(({ role }) => role !== 'thought');
    if (last) last.changes = [...(last.changes ?? []), ...(event.data.changes ?? [])];
  }
  const placeOf = (step: Step) => places.get(step) ?? step.step;
  return places.size ? steps.sort((a, b) => placeOf(a) - placeOf(b)) : steps;
}
