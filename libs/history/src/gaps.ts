// Where an attempt's evidence is incomplete. libs/scoring/src/gap-rule.ts says what that does to a verdict.
import {
  EVIDENCE_KINDS,
  type AttemptEventType,
  type Completeness,
  type EvidenceKind,
  type Gap,
  type Step,
  type StoredEvent,
  type Visibility,
} from '@greenroom/contracts';

/** A connector may find the same gap in every reply. */
const MOST_GAPS = 20;

const UNSEEN: Record<keyof Visibility, string> = {
  tools: "Greenroom could not see the agent's tool calls.",
  routing: "Greenroom could not see the agent's routing.",
  handoffs: "Greenroom could not see the agent's handoffs.",
};

const HOW_TO_SHOW: Record<keyof Visibility, string> = {
  tools:
    'Send them all through Greenroom, and set `toolsMocked: true`; or have the agent list them, and set `reports: [tools]`.',
  routing: 'Have the agent report it and set `reports: [routing]`, or give a mocked tool a `routesTo`.',
  handoffs: 'Have the agent report them and set `reports: [handoffs]`, or give a mocked tool a `handoff`.',
};

export const INTERRUPTED: Gap = {
  cause: 'interrupted',
  of: [...EVIDENCE_KINDS],
  message: 'The conversation was interrupted before this could be decided.',
};

const SILENT: Gap = {
  cause: 'silent',
  of: [...EVIDENCE_KINDS],
  message: 'The agent said and did nothing, so there is nothing to pass. Try it with `greenroom check`.',
};

/** The gaps that come from what the agent does not promise to show. */
export const blindSpots = (visibility: Visibility, advice = (kind: keyof Visibility) => HOW_TO_SHOW[kind]): Gap[] =>
  (['tools', 'routing', 'handoffs'] as const)
    .filter((kind) => !visibility[kind])
    .map((kind) => ({ cause: 'not_visible', of: [kind], message: `${UNSEEN[kind]} ${advice(kind)}` }));

const VISIBLE = /[^\s\p{Default_Ignorable_Code_Point}]/u;

export const isSilent = (transcript: readonly Step[]): boolean =>
  transcript.every(({ role, text }) => role === 'customer' || role === 'thought' || !VISIBLE.test(text));

export const silenceIn = (transcript: readonly Step[]): Gap[] => (isSilent(transcript) ? [SILENT] : []);

/** The gaps that were recorded as they were found. Those of one cause and kind are given once. */
export function recordedGaps(events: readonly StoredEvent[]): Gap[] {
  const gaps = new Map<string, Gap>();
  for (const { type, data } of events) {
    if (type !== 'GapFound') continue;
    const { cause, of, message } = data.gap;
    // Past the limit only the wording is dropped, so no kind of evidence can look complete because of it.
    const key = `${cause} ${of.join()} ${gaps.size < MOST_GAPS ? message : ''}`;
    if (!gaps.has(key)) gaps.set(key, { ...data.gap, turn: data.turn });
  }
  return [...gaps.values()];
}

/** Every gap of an attempt, the most specific first. One that has not ended counts as interrupted. */
export function gapsOf(events: readonly StoredEvent<AttemptEventType>[], transcript: readonly Step[]): Gap[] {
  const started = events.find((event) => event.type === 'AttemptStarted');
  const ended = events.findLast((event) => event.type === 'ConversationEnded');
  const isWhole = ended && ended.data.endReason !== 'interrupted';
  return [
    ...recordedGaps(events),
    ...(isWhole ? silenceIn(transcript.filter(({ late }) => !late)) : [INTERRUPTED]),
    ...(started ? blindSpots(started.data.visibility) : []),
  ];
}

export function completenessOf(gaps: readonly Gap[]): Completeness {
  const isComplete = (kind: EvidenceKind) => [kind, !gaps.some((gap) => gap.of.includes(kind))];
  return Object.fromEntries(EVIDENCE_KINDS.map(isComplete)) as Completeness;
}
