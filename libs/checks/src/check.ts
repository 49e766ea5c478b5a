import type { EndReason, EvidenceKind, Step } from '@greenroom/contracts';
import type { CheckName, Criterion, ReferenceCall } from '@greenroom/definitions';
import type { Change, JsonObject } from '@greenroom/json';
import type { searchTexts } from '@greenroom/regex';

/** All that Greenroom knows of one check. `Value` is what its field of a criterion holds. */
export interface Check<Value> {
  /** The evidence that must be complete for a finding made `byAbsence` to stand. */
  reads: EvidenceKind;
  /** It is about the world's final state, which scoring has further rules for. */
  isOfState?: true;
  /** Completes "The agent ...", as in `never calls refund`. */
  inWords(value: Value, criterion: Criterion): string;
  run(value: Value, input: CheckInput): Finding | Promise<Finding>;
  /** What its value is, if a suite can get that wrong: names must be the agent's, and a regex must compile. */
  holds?: 'tools' | 'specialist' | 'regex';
}

/** `anyOf` only combines the others. */
export type SingleCheckName = Exclude<CheckName, 'anyOf'>;

export type Checks = { [Name in SingleCheckName]: Check<NonNullable<Criterion[Name]>> };

export interface CheckInput {
  /** For the details of a check, such as `with`. */
  criterion: Criterion;
  transcript: Step[];
  /** By turn: from the customer's message to the agent's last answer. */
  replyTimesMs: Map<number, number>;
  endReason: EndReason;
  /** Absent when the attempt has none. */
  world?: EndState;
  /** Passed in, because it uses a worker thread and this library also loads in a browser. */
  searchTexts: typeof searchTexts;
  /** Passed in, so that the browser need not load a Markdown parser. */
  render: (text: string) => Promise<Rendered>;
}

/** The state that some calls lead to, and the errors that they met; or why they could not be run. */
export type Played = { state: JsonObject; errors: string[] } | { fault: string };

/** What the checks can learn of an attempt's world. */
export interface EndState {
  isSandbox: boolean;
  /** The state is empty, and there is no tool, rule or sandbox that could change it. */
  isUnused: boolean;
  start: JsonObject;
  state: JsonObject;
  fromStart(calls: ReferenceCall[]): Promise<Played>;
  fromEnd(calls: ReferenceCall[]): Promise<Played>;
  /** Calls a function of the suite's code, on the state that these changes make of the start. */
  runCheck(
    name: string,
    transcript: Step[],
    changes: Change[],
  ): Promise<
    | { passed: boolean; reason?: string; readsTranscript: boolean; readsState: boolean; code: string }
    | { fault: string }
  >;
}

/** A text without its Markdown and HTML markup. */
export interface Rendered {
  /** What a reader sees. */
  seen: string;
  /** The same, with the text that is hidden or struck out. */
  all: string;
  /** How much is left out of `seen`, counting comments and links' addresses. */
  unseenLength: number;
}

/** A step to quote, and where in its text the words of interest start. */
export type Citation = Step & { at?: number };

/** What one check found in the steps that were recorded. Make one with `seen`, `byAbsence` or `undecided`. */
export interface Finding {
  holds: boolean;
  /** A recorded step decides it, so no unseen or later step could change it. */
  certain: boolean;
  /** The check could not be carried out. */
  isUndecided?: boolean;
  /** The agent has made the state wrong, and not merely left it so. A new attempt would hide that. */
  isAstray?: boolean;
  /** It would be the same whatever the calls had done to the state, so no tool has to work on that. */
  isStateless?: boolean;
  /** Evidence that must be complete, beside what the check always `reads`. */
  alsoReads?: EvidenceKind[];
  reason: string;
  cited: Citation[];
}

/** A recorded step shows that the check holds, or that it does not. */
export const seen = (holds: boolean, reason: string, cited: Citation[]): Finding => ({
  holds,
  certain: true,
  reason,
  cited,
});

/** The check holds, or does not, only because some step is absent. */
export const byAbsence = (holds: boolean, reason: string, cited: Citation[] = []): Finding => ({
  holds,
  certain: false,
  reason,
  cited,
});

export const undecided = (reason: string): Finding => ({ ...byAbsence(false, reason), isUndecided: true });
