import { Group, Stack, Text, UnstyledButton } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Verdict } from '../api/runs.ts';
import { score } from '../ui/format.ts';
import { Notice } from '../ui/notice.tsx';
import { Row } from '../ui/panel.tsx';
import { StatusIcon, Tag } from '../ui/status.tsx';
import type { Evidence } from './transcript.tsx';
import classes from './verdicts.module.css';

interface VerdictsProps {
  verdicts: Verdict[];
  onQuote: (evidence: Evidence) => void;
  actionFor?: (verdict: Verdict) => ReactNode;
}

const URGENCY = { failed: 0, unresolved: 1, passed: 2 };
const byUrgency = (a: Verdict, b: Verdict) =>
  Number(b.required) - Number(a.required) || URGENCY[a.outcome] - URGENCY[b.outcome];

export const Verdicts = ({ verdicts, onQuote, actionFor }: VerdictsProps) =>
  verdicts.toSorted(byUrgency).map((verdict) => (
    <Row key={verdict.id}>
      <Group role="group" aria-label={verdict.label} flex={1} miw={0} align="start" wrap="nowrap" gap={10}>
        <StatusIcon status={verdict.outcome} />
        <Stack flex={1} miw={0} gap={4}>
          <Text fw={500} lh="18px">
            {verdict.label} {!verdict.required && <Tag>Feedback only</Tag>}
          </Text>
          <Text c="dimmed">{verdict.reasoning}</Text>
          {verdict.evidence.map((evidence, place) => (
            <Quote key={place} evidence={evidence} onQuote={onQuote} />
          ))}
          {verdict.review && <Reviewed {...verdict.review} />}
        </Stack>
        <Stack gap={2} align="end" flex="none">
          <Text size="xs">{verdict.score !== undefined && score(verdict.score)}</Text>
          {actionFor?.(verdict)}
        </Stack>
      </Group>
    </Row>
  ));

const Quote = ({ evidence, onQuote }: { evidence: Evidence } & Pick<VerdictsProps, 'onQuote'>) =>
  evidence.step === undefined ? (
    <div className={classes.quote}>
      <s>{evidence.quote}</s> <Tag tone="unresolved">Not in the transcript</Tag>
    </div>
  ) : (
    // A copy, so that a second click on the same quote jumps again.
    <UnstyledButton className={classes.quote} title="Show in the transcript" onClick={() => onQuote({ ...evidence })}>
      {evidence.quote}
    </UnstyledButton>
  );

const Reviewed = ({ actor, outcome, note, original }: NonNullable<Verdict['review']>) => (
  <Notice>
    {outcome === original.outcome ? 'Confirmed' : `Changed from ${original.outcome} to ${outcome}`} by {actor}: {note}
  </Notice>
);
