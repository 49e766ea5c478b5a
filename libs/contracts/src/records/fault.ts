import { Flag, OneOf, Text } from '@greenroom/validation';
import { ROLES, type Role } from './usage.ts';

const FAULT_KINDS = [
  /** Down, too slow or cut off, even after retries; or a turn whose fate is unknown. */
  'outage',
  /** It answered, but with something unusable: malformed, oversized, endless, or out of character. */
  'misbehaviour',
  /** The request itself was declined, and would be again. */
  'rejected',
  /** The run was stopped. */
  'stopped',
] as const;
export type FaultKind = (typeof FAULT_KINDS)[number];

/** Why a conversation or an evaluation could not be completed. */
export class Fault {
  @OneOf([...ROLES, 'greenroom'])
  source!: Role | 'greenroom';

  @OneOf(FAULT_KINDS)
  kind!: FaultKind;

  @Text()
  message!: string;

  @Flag({ optional: true, about: 'Every other conversation would meet it too (a bad key, a spent quota).' })
  stopsRun?: boolean;
}

/** Carries a fault up to the code that records it. */
export class FaultError extends Error {
  override name = 'FaultError';

  constructor(readonly fault: Fault) {
    super(fault.message);
  }
}
