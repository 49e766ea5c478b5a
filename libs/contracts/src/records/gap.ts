import { Flag, OneOf, Text, Whole } from '@greenroom/validation';

export const EVIDENCE_KINDS = ['speech', 'tools', 'routing', 'handoffs', 'timing'] as const;
export type EvidenceKind = (typeof EVIDENCE_KINDS)[number];

export const GAP_CAUSES = [
  /** The agent does not promise to show these steps. */
  'not_visible',
  /** The agent never showed that its calls reach the tool endpoint. */
  'endpoint_unproven',
  /** Calls were sent to the tool endpoint that are not on record, or may have been. */
  'calls_missing',
  /** A turn's trace did not arrive whole. */
  'trace_incomplete',
  /** A tool's span lacks its inputs or its response. */
  'not_captured',
  /** The agent ran a tool itself, although it promised that all its tools are mocked. */
  'tool_not_mocked',
  /** The agent wrote a tool call as text, which nothing ran. */
  'call_as_text',
  /** A reply held something that Greenroom could not read. */
  'unread',
  /** Greenroom stopped waiting for a reply, so its time is unknown. */
  'timed_out',
  /** A reply stopped before its end, as at a token limit. */
  'cut',
  /** The provider withheld all or part of a reply. */
  'filtered',
  /** The agent revealed a secret, which was removed from the record. */
  'secret_revealed',
  /** The agent neither said nor did anything. */
  'silent',
  /** A fault ended the conversation. */
  'interrupted',
  /** A fault ended the conversation while the agent had the world in a wrong state, which it might yet have mended. */
  'state_astray',
] as const;
export type GapCause = (typeof GAP_CAUSES)[number];

/** Something that was cut, lost, not understood or possibly missed. */
export class Gap {
  @OneOf(GAP_CAUSES)
  cause!: GapCause;

  @OneOf(EVIDENCE_KINDS, { list: true, about: 'The evidence that is incomplete because of it.' })
  of!: EvidenceKind[];

  @Whole({ optional: true, about: 'The first turn in which it was found. Absent when it is about the whole attempt.' })
  turn?: number;

  @Text({ about: 'What happened, and what to do about it.' })
  message!: string;
}

/** For each kind of evidence, whether no gap touches it. */
export class Completeness {
  @Flag()
  speech!: boolean;

  @Flag()
  tools!: boolean;

  @Flag()
  routing!: boolean;

  @Flag()
  handoffs!: boolean;

  @Flag()
  timing!: boolean;
}
