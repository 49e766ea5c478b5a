import { Select } from '@mantine/core';
import { useState } from 'react';
import { joined, outOfTen } from '@greenroom/wording';
import type { Attempt, Verdict } from '../api/runs.ts';
import { Empty } from '../ui/empty.tsx';
import { dateTime } from '../ui/format.ts';
import { Panel } from '../ui/panel.tsx';
import { ReviewButton } from './review-button.tsx';
import type { Evidence } from './transcript.tsx';
import { Verdicts } from './verdicts.tsx';

interface EvaluationProps {
  attempt: Attempt;
  /** In a replay, before the evaluation: only the checks, on the steps so far. */
  isProvisional?: boolean;
  canReview: boolean;
  onQuote: (evidence: Evidence) => void;
}

/** An attempt's verdicts: its latest, or those that a rescore or review replaced. */
export function Evaluation({ attempt, isProvisional, canReview, onQuote }: EvaluationProps) {
  const [chosen, choose] = useState<string | null>('latest');
  const earlier = attempt.earlierEvaluations[Number(chosen)];
  const { criteria, judgeModel } = earlier ?? attempt;
  const about = joined(
    metOf(criteria),
    !earlier && attempt.score !== undefined && `score ${outOfTen(attempt.score)}`,
    judgeModel && `judged by ${judgeModel}`,
  );
  const evaluations = attempt.earlierEvaluations.map(({ at, outcome }, place) => ({
    value: String(place),
    label: `${dateTime(at)}: ${outcome}`,
  }));
  const history = evaluations.length > 0 && (
    <Select
      size="xs"
      aria-label="Evaluation"
      allowDeselect={false}
      data={[{ value: 'latest', label: 'Latest evaluation' }, ...evaluations.toReversed()]}
      value={chosen}
      onChange={choose}
    />
  );
  return (
    <Panel
      title="Criteria"
      about={isProvisional ? 'Not evaluated yet. These are the checks on the steps so far.' : about}
      actions={history}
      flush
    >
      <Verdicts
        verdicts={criteria}
        transcript={attempt.transcript}
        onQuote={onQuote}
        actionFor={(verdict) => canReview && !earlier && <ReviewButton attemptId={attempt.id} verdict={verdict} />}
      />
      {!criteria.length && (
        <Empty title="Not evaluated yet">Criteria are scored once the conversation has ended.</Empty>
      )}
    </Panel>
  );
}

/** `2 of 3 met · 1 not applicable`, of the required criteria. */
function metOf(criteria: Verdict[]): string {
  const required = criteria.filter((verdict) => verdict.required);
  const met = required.filter(({ outcome }) => outcome === 'passed').length;
  const notApplicable = required.filter(({ outcome }) => outcome === 'not_applicable').length;
  return joined(
    required.length && `${met} of ${required.length} met`,
    notApplicable && `${notApplicable} not applicable`,
  );
}
