import { Text } from '@mantine/core';
import { capitalised, faultTitle, likelyCause, missedPointOf, notableGapsIn } from '@greenroom/wording';
import type { Attempt } from '../api/runs.ts';
import { REMEDIES } from '../results/labels.ts';
import { Notice } from '../ui/notice.tsx';
import { GapNotices } from './gap-notices.tsx';

const OR = new Intl.ListFormat('en', { type: 'disjunction' });

export function AttemptNotices({ attempt }: { attempt: Attempt }) {
  const { fault, analysis, rejectedToolCall, visibility } = attempt;
  const missedPoint = missedPointOf(attempt);
  const unseen = Object.entries(visibility ?? {}).flatMap(([what, isSeen]) => (isSeen ? [] : [what]));
  return (
    <>
      {fault && (
        <Notice tone="unresolved">
          <Text fw={600}>{faultTitle(fault)}</Text>
          {fault.message}
        </Notice>
      )}
      <GapNotices gaps={notableGapsIn(attempt)} />
      {missedPoint && (
        <Notice tone="unresolved">
          <Text fw={600}>{missedPoint.title}</Text>
          {capitalised(missedPoint.reason)}. {missedPoint.advice}
        </Notice>
      )}
      {analysis && (
        <Notice tone="running">
          <Text fw={600}>{REMEDIES[analysis.remedy]}</Text>
          {analysis.recommendation}
          <Text size="xs" c="dimmed" mt={2}>
            A model's guess. {likelyCause(analysis)}.
          </Text>
        </Notice>
      )}
      {rejectedToolCall && <Notice>A tool call in this attempt was rejected, and the agent got an error.</Notice>}
      {unseen.length > 0 && <Notice>Greenroom could not see this agent's {OR.format(unseen)}.</Notice>}
    </>
  );
}
