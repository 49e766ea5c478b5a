import type { Step, ToolCall, Visibility } from '@greenroom/contracts';
import type { Criterion, Handoff } from '@greenroom/definitions';
import { blindSpots, INTERRUPTED, silenceIn } from '@greenroom/history';
import type { JsonObject } from '@greenroom/json';
import type { Recording } from './recording.ts';
import { verdictsOf } from './verdicts.ts';

export type Line = Omit<Step, 'step' | 'turn'>;

export const customer = (text: string): Line => ({ role: 'customer', text });
export const agent = (text: string): Line => ({ role: 'agent', text });
export const route = (text: string): Line => ({ role: 'route', text });
export const handoff = (kind: Handoff): Line => ({ role: 'handoff', text: kind, handoff: kind });
export const tool = (name: string, input?: JsonObject, more: Partial<ToolCall> = {}): Line => ({
  role: 'tool',
  text: name,
  call: { id: name, name, input, origin: 'saved', ...more },
});

export const BLIND = { visibility: { tools: false, routing: false, handoffs: false } };
export const CUT_SHORT = { endReason: 'interrupted' } as const;

const ALL_VISIBLE = { tools: true, routing: true, handoffs: true };

/** A finished, fully visible conversation whose steps are numbered from 1. */
export function recording(lines: Line[], changes: Partial<Recording> & { visibility?: Visibility } = {}): Recording {
  const { visibility = ALL_VISIBLE, gaps = [], endReason = 'customer_done', ...rest } = changes;
  const transcript = lines.map((line, index) => ({ ...line, step: index + 1, turn: 1 }));
  const ending = endReason === 'interrupted' ? [INTERRUPTED] : silenceIn(transcript);
  return {
    transcript,
    gaps: [...gaps, ...ending, ...blindSpots(visibility)],
    replyTimesMs: new Map([[1, 800]]),
    endReason,
    usage: {},
    durationMs: 1000,
    ...rest,
  };
}

export async function verdictOn(criterion: Criterion, on: Recording, judge?: Parameters<typeof verdictsOf>[2]) {
  const [verdict] = await verdictsOf([{ id: 'it', ...criterion }], on, judge);
  return verdict!;
}
