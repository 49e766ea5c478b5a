import type { ConversationKey, Run } from '@greenroom/contracts';
import type { Guidance } from '@greenroom/definitions';
import type { FirstVerdict, JudgePrompts } from './counted-attempt.ts';

export type Played = ConversationKey & FirstVerdict;

export interface PlayedScenario {
  name: string;
  /** Equal only when the scenario and the suite's guidance are, apart from its name, group, channels and criteria. */
  fingerprint: string;
  /** The required criteria's fingerprints, by id. Ids are made from the wording and the order, so they can shift. */
  criteria: Map<string, string>;
  /** Absent when it has no criterion for the judge. */
  judgePrompts?: JudgePrompts;
  /** In the order of play. */
  conversations: Played[];
}

/** One version's results. */
export interface Side {
  run: Run;
  /** Its place in the run's versions. */
  side: number;
  /** By id. */
  scenarios: Map<string, PlayedScenario>;
  guidance?: Guidance;
}

export const inFirstRound =
  ({ repetitions }: Run) =>
  (played: Pick<Played, 'repetition'>) =>
    played.repetition <= repetitions;
