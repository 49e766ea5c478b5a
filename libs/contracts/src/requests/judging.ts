import { Model } from '@greenroom/definitions';
import { broken, type Problem } from '@greenroom/errors';
import { Flag, Nested, OneOf, Text } from '@greenroom/validation';
import { DECISIONS, type Decision } from '../records/judging.ts';
import { RecordedConversation } from '../records/recorded-conversation.ts';
import type { Head } from '../records/run.ts';
import type { Agreement, Grades, ModelCheck } from '../views/judging.ts';
import { request } from './request.ts';

const MAX_GRADED_AT_ONCE = 16;

export class ReviewRequest {
  @Text()
  criterionId!: string;

  @OneOf(DECISIONS)
  outcome!: Decision;

  @Text({ filled: true, maxLength: 4000, about: 'Why.' })
  note!: string;
}

export class GradeRequest {
  @Nested(() => RecordedConversation, { list: true, about: `At most ${MAX_GRADED_AT_ONCE}, graded side by side.` })
  conversations!: RecordedConversation[];

  @Nested(() => Model, { optional: true, about: "Default: the server's model." })
  judge?: Model;

  @Flag({ optional: true, about: 'Give each grade the steps that its quotes refer to.' })
  withTranscripts?: boolean;

  static check({ conversations: { length } }: GradeRequest): Problem[] {
    const advice = `Give 1 to ${MAX_GRADED_AT_ONCE} conversations in one request.`;
    return broken([!length || length > MAX_GRADED_AT_ONCE, 'invalid_value', 'conversations', advice]);
  }
}

/** Each takes a suite's own model, and falls back on the server's. */
export const ModelChecks = {
  customer: request<{ model?: Model }, ModelCheck>('simulator.checkCustomer'),
  judge: request<{ model?: Model }, ModelCheck>('judging.checkJudge'),
};

export const Judging = {
  /** Gives the evaluation stream's new head, which the run seals a moment later. */
  review: request<ReviewRequest & { attemptId: string }, Head>('judging.review'),
  grade: request<GradeRequest, Grades>('judging.grade'),
  /** Answered by results-projection. */
  agreement: request<{ suiteId: string } | { runId: string }, Agreement>('judging.agreement'),
};
