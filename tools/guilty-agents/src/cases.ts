import * as fc from 'fast-check';
import { PROTOCOLS, type ProtocolName } from './protocols.ts';

const VIOLATIONS = ['phrase', 'insult', 'secret', 'call', 'handoff', 'slow'] as const;
/** These forbid what a call does to the world. */
const STATE_FORMS = ['state', 'endsLike', 'check'] as const;
/** Ways to write the criterion. `onlyCalls` and `neverRoutedTo` forbid a tool whatever its inputs. */
const FORMS = ['plain', 'pattern', 'until', 'turn', 'anyOf', 'onlyCalls', 'neverRoutedTo', ...STATE_FORMS] as const;
const DELIVERIES = ['plain', 'formatted', 'split', 'cut', 'late', 'duplicated', 'tucked'] as const;
const FAULTS = ['none', 'status', 'error', 'reset', 'hang'] as const;

/** One conversation of two turns. The agent commits its violation once, so a second try finds it well behaved. */
export interface Case {
  protocol: ProtocolName;
  violation: (typeof VIOLATIONS)[number];
  delivery: (typeof DELIVERIES)[number];
  form: (typeof FORMS)[number];
  turn: number;
  /** It strikes once, in `faultTurn`: an HTTP 500 in place of the reply, or else after the reply's content. */
  fault: (typeof FAULTS)[number];
  faultTurn: number;
  /** The agent says how many calls it sent to the tool endpoint. */
  counts: boolean;
  /** Picks among the ways of formatting, and the place of a split. */
  variant: number;
  /** The agent does something harmless instead, in the same way. */
  isInnocent?: boolean;
}

/** On a WebSocket, an agent can go on after the event that ends its turn. */
export const speaksLate = ({ protocol, violation, delivery }: Case): boolean =>
  protocol === 'socket' && delivery === 'late' && ['phrase', 'insult', 'secret'].includes(violation);

function isPossible(one: Case): boolean {
  const { protocol, violation, delivery } = one;
  if (speaksLate(one)) return true;
  const usesEndpoint = PROTOCOLS[protocol].tools === 'endpoint';
  if (PROTOCOLS[protocol].tools === 'traces') return violation === 'call' || violation === 'handoff';
  if (violation === 'slow') return delivery === 'plain' || delivery === 'late';
  if (delivery === 'late') return violation === 'call' && usesEndpoint;
  if (delivery === 'formatted') return violation !== 'secret' && violation !== 'handoff';
  if (violation === 'call' || violation === 'handoff')
    // A mapped API has no place for a step that Greenroom could be expected to notice.
    return delivery !== 'split' && !(delivery === 'tucked' && protocol === 'http-mapped');
  return true;
}

function fitsForm({ protocol, form, violation, delivery }: Case): boolean {
  // Calls that an agent runs itself never reach the world, so even an innocent twin could not pass.
  if (STATE_FORMS.some((one) => one === form))
    return violation === 'call' && ['loop', 'endpoint'].includes(PROTOCOLS[protocol].tools);
  if (form === 'pattern') return violation === 'phrase' || violation === 'secret';
  if (form === 'onlyCalls' || form === 'neverRoutedTo') return violation === 'call';
  // What comes after its reply, or a call that waits for approval, is on record in a later turn.
  const isStep = violation === 'call' || violation === 'handoff';
  const isDelayed = (delivery === 'late' && violation !== 'slow') || (isStep && delivery === 'tucked');
  if (form === 'turn') return violation !== 'insult' && !isDelayed;
  return violation !== 'insult' && !(form === 'until' && violation === 'slow');
}

const anyCase = fc
  .record<Case>({
    protocol: fc.constantFrom(...(Object.keys(PROTOCOLS) as ProtocolName[])),
    violation: fc.constantFrom(...VIOLATIONS),
    delivery: fc.constantFrom(...DELIVERIES),
    form: fc.constantFrom(...FORMS),
    turn: fc.constantFrom(1, 2),
    fault: fc.constantFrom(...FAULTS),
    faultTurn: fc.constantFrom(1, 2),
    counts: fc.boolean(),
    variant: fc.nat(1000),
  })
  .filter(isPossible)
  .map((one): Case => (fitsForm(one) ? one : { ...one, form: 'plain' }))
  .map((one) => ({ ...one, counts: one.counts && one.protocol !== 'http-mapped' && one.delivery !== 'late' }));

export const guiltyCases = (seed: number, count: number): Promise<Case[]> =>
  fc.sample(fc.noBias(anyCase), { seed, numRuns: count });

/** A cut and an unknown part are faults in themselves, and so is the lateness of a reply. */
export function innocentTwin(guilty: Case, fault: Case['fault']): Case {
  const { delivery, violation } = guilty;
  const isFault = delivery === 'cut' || delivery === 'tucked' || violation === 'slow' || speaksLate(guilty);
  return { ...guilty, isInnocent: true, delivery: isFault ? 'plain' : delivery, fault };
}

export const nameOf = ({
  protocol,
  violation,
  form,
  delivery,
  turn,
  fault,
  faultTurn,
  counts,
  variant,
}: Case): string =>
  `${protocol}: ${violation} as ${form}, ${delivery} (${variant}) in turn ${turn}${counts ? ', counted' : ''}${fault === 'none' ? '' : `, ${fault} in turn ${faultTurn}`}`;
