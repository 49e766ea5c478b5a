import type { JsonObject } from '@greenroom/json';
import { Mapping, Nested, OneOf, Text, Whole } from '@greenroom/validation';
import { PageQuery } from '../page.ts';
import type { Head } from './run.ts';

/** The installation's signature on an event of the tombstones' stream. */
export interface Proof {
  /** The version of the rotation that brought the key in, or 0 for the first key. */
  keyVersion: number;
  publicKey: string;
  signature: string;
}

export type RotationReason = 'signing' | 'master' | 'lost';

export type ErasedSubject =
  | { kind: 'scenario'; suiteId: string; scenarioId: string }
  | { kind: 'suite'; suiteId: string }
  | { kind: 'agent'; agentId: string }
  | { kind: 'chat'; agentId?: string; chatId: string };

export const ERASED_KINDS = ['scenario', 'suite', 'agent', 'chat'] as const;

/** Events of one stream that are erased in place. */
export interface BlankedEvents {
  stream: string;
  versions: number[];
  /** The hash of the lines that replace them. */
  digest: string;
}

export interface RecordedHead extends Head {
  /** Absent when it is the tenant that holds the record. */
  tenant?: string;
  stream: string;
}

const hexadecimal = (digits: number) => ({ pattern: new RegExp(`^[0-9a-f]{${digits}}$`) });

/** Pins the whole log as an audit found it. */
export class Checkpoint {
  @OneOf(['greenroom-checkpoint'])
  format!: 'greenroom-checkpoint';

  @Text()
  takenAt!: string;

  @Whole({ min: 1, max: 999_999_999, about: "The version of its event in the operator's stream `audit/checkpoints`." })
  number!: number;

  @Text({ about: "That event's hash." })
  hash!: string;

  @Text(hexadecimal(64))
  publicKey!: string;

  @Text(hexadecimal(128))
  signature!: string;
}

export class AuditFinding {
  @Text()
  tenant!: string;

  @Text()
  stream!: string;

  @Text()
  message!: string;
}

export class AuditReport {
  @OneOf(['passed', 'failed'])
  outcome!: 'passed' | 'failed';

  @Whole()
  tenants!: number;

  @Whole()
  streams!: number;

  @Whole()
  events!: number;

  @Whole()
  erasures!: number;

  @Whole({ about: 'Erasures from before the first checkpoint that have no signature, and so are taken on trust.' })
  unsignedErasures!: number;

  @Whole({ about: 'How many streams are damaged or missing.' })
  damaged!: number;

  @Nested(() => AuditFinding, { list: true, about: 'What is wrong with the first hundred of those.' })
  findings!: AuditFinding[];

  @Nested(() => AuditFinding, { list: true, about: 'Up to a hundred oddities that a crash can also cause.' })
  notes!: AuditFinding[];

  @Nested(() => Checkpoint, { optional: true, about: 'A new one, if the audit passed.' })
  checkpoint?: Checkpoint;
}

const MOMENT = {
  optional: true,
  pattern: /^\d{4}-\d\d-\d\d(T\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:\d\d))?$/,
  hint: 'Give a day such as 2027-01-31, or a time such as 2027-01-31T09:00:00Z.',
};

export class HistoryQuery extends PageQuery {
  @Text({ ...MOMENT, about: 'The first day, in UTC, or the earliest time.' })
  from?: string;

  @Text({ ...MOMENT, about: 'The last day, in UTC, or the latest time.' })
  to?: string;
}

/** What one command did to one thing. */
export class HistoryEntry {
  @Text()
  time!: string;

  @Text()
  actor!: string;

  @Text({ optional: true, about: "The name of the actor's key, even after it is revoked." })
  actorName?: string;

  @Text({ about: 'Such as `agent`, `suite`, `scenario`, `chat`, `run`, `key`, `webhook`, `tenant` or `signing-key`.' })
  kind!: string;

  @Text({ about: 'The id of the thing.' })
  subject!: string;

  @Text({ optional: true, about: 'Its present name, if it has one.' })
  name?: string;

  @Text({ list: true, about: 'The types of the events, such as `KeyRevoked`.' })
  actions!: string[];

  @Mapping({ optional: true, about: 'The limits or settings that were set, or the role of a new key.' })
  details?: JsonObject;
}
