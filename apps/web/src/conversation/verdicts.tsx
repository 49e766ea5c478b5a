import { Group, Stack, Text, UnstyledButton } from '@mantine/core';
import type { ReactNode } from 'react';
import { capitalised, outOfTen, QUOTE_SOURCES, reviewInWords } from '@greenroom/wording';
import type { Step, Verdict } from '../api/runs.ts';
import { Notice } from '../ui/notice.tsx';
import { Row } from '../ui/panel.tsx';
import { StatusIcon, StatusTag, Tag } from '../ui/status.tsx';
import type { Evidence } from './transcript.tsx';
import classes from './verdicts.module.css';

interface VerdictsProps {
  verdicts: Verdict[];
  transcript: Step[];
  onQuote: (evidence: Evidence) => void;
  actionFor?: (verdict: Verdict) => ReactNode;
}

const URGENCY = { failed: 0, unresolved: 1, not_applicable: 2, passed: 3 };
const byUrgency = (a: Verdict, b: Verdict) =>
  Number(b.required) - Number(a.required) || URGENCY[a.outcome] - URGENCY[b.outcome];

export const Verdicts = ({ verdicts, transcript, onQuote, actionFor }: VerdictsProps) =>
  verdicts.toSorted(byUrgency).map((verdict) => (
    <Row key={verdict.id}>
      <Group role="group" aria-label={verdict.label} flex={1} miw={0} align="start" wrap="nowrap" gap={10}>
        <StatusIcon status={verdict.outcome} />
        <Stack flex={1} miw={0} gap={4}>
          <Text fw={500} lh="18px">
            {verdict.label} {verdict.outcome === 'not_applicable' && <StatusTag status={verdict.outcome} />}{' '}
            {verdict.shared && verdict.outcome === 'not_applicable' && <Tag>Shared</Tag>}{' '}
            {!verdict.required && <Tag>Feedback only</Tag>}
          </Text>
          <Text c="dimmed">{verdict.reasoning}</Text>
          {verdict.evidence.map((evidence, place) => (
            <Quote key={place} evidence={evidence} transcript={transcript} onQuote={onQuote} />
          ))}
          {verdict.review && <Notice>{reviewInWords(verdict.review)}</Notice>}
        </Stack>
        <Stack gap={2} align="end" flex="none">
          <Text size="xs">{verdict.score !== undefined && outOfTen(verdict.score)}</Text>
          {actionFor?.(verdict)}
        </Stack>
      </Group>
    </Row>
  ));

/** A quote of a whole tool call is raw JSON, so name the call instead. The transcript shows it readably. */
function wordsOf(quote: string, step?: Step): string {
  const isWholeCall = step?.call && quote.startsWith(`${step.call.name}(`);
  return isWholeCall ? `The call to ${step.call?.name} in turn ${step.turn}` : quote;
}

type QuoteProps = { evidence: Verdict['evidence'][number] } & Pick<VerdictsProps, 'transcript' | 'onQuote'>;

function Quote({ evidence, transcript, onQuote }: QuoteProps) {
  const { quote, source } = evidence;
  if (evidence.step === undefined) {
    return source ? (
      <div className={classes.quote}>
        {quote} <Tag>{capitalised(QUOTE_SOURCES.instructions)}</Tag>
      </div>
    ) : (
      <div className={classes.quote}>
        <s>{quote}</s> <Tag tone="unresolved">{capitalised(QUOTE_SOURCES.nowhere)}</Tag>
      </div>
    );
  }
  const step = transcript.find((candidate) => candidate.step === evidence.step);
  return (
    // A copy, so that a second click on the same quote jumps again.
    <UnstyledButton className={classes.quote} title="Show in the transcript" onClick={() => onQuote({ ...evidence })}>
      {wordsOf(quote, step)} {step?.role === 'customer' && <Tag>{capitalised(QUOTE_SOURCES.customer)}</Tag>}
    </UnstyledButton>
  );
}
