import { Text, Tooltip } from '@mantine/core';
import { Link } from '@tanstack/react-router';
import { memo } from 'react';
import type { Schemas } from '@greenroom/sdk';
import { capitalised, counted, decidingAttempt, duration, faultTitle, MARKS, outOfTen } from '@greenroom/wording';
import type { Conversation } from '../api/runs.ts';
import { Row } from '../ui/panel.tsx';
import { StatusIcon, statusOf, Tag } from '../ui/status.tsx';
import { BlameTag } from './blame-tag.tsx';
import classes from './conversation-row.module.css';
import { conversationAt } from './search.ts';

const MOST_BADGES = 3;

// Plain elements, because a hundred rows are drawn at each change of filter or page, and library components cost more.
export const ConversationRow = memo(function ConversationRow(props: { conversation: Conversation; variant: string }) {
  const { conversation, variant } = props;
  const result = decidingAttempt(conversation)?.result;
  return (
    <Row>
      <StatusIcon status={statusOf(conversation)} />
      <div className={classes.main}>
        <Link {...conversationAt(conversation.index)} className={classes.name} data-covers>
          {conversation.scenarioName} <span className={classes.variant}>{variant}</span>
        </Link>
        {conversation.recovered && <Tag>{capitalised(MARKS.recovered)}</Tag>}
        {!conversation.attempts.length && <Tag>Never started</Tag>}
        {result && <Badges {...result} />}
      </div>
      <span className={classes.score}>{conversation.score !== undefined && outOfTen(conversation.score)}</span>
      <span className={classes.duration}>{result && duration(result.durationMs)}</span>
    </Row>
  );
});

function Badges({ unmet, fault, endReason, rejectedToolCall, analysis }: Schemas['AttemptResult']) {
  // After a fault the criteria are unresolved because of it, so show the fault once instead of each of them.
  const criteria = fault ? unmet.filter(({ outcome }) => outcome !== 'unresolved') : unmet;
  return (
    <>
      <BlameTag analysis={analysis} />
      {endReason === 'max_turns' && <Tag>{capitalised(MARKS.outOfTurns)}</Tag>}
      {rejectedToolCall && <Tag>Rejected tool call</Tag>}
      {fault && <Explained outcome="unresolved" label={faultTitle(fault)} reasoning={fault.message} />}
      {criteria.slice(0, MOST_BADGES).map((criterion) => (
        <Explained key={criterion.id} {...criterion} />
      ))}
      {criteria.length > MOST_BADGES && <Tag>{counted(criteria.length - MOST_BADGES, 'other')}</Tag>}
    </>
  );
}

function Explained({ outcome, label, reasoning }: Omit<Schemas['Unmet'], 'id'>) {
  const detail = (
    <>
      <Text fw={600}>{label}</Text>
      {reasoning}
    </>
  );
  return (
    <Tooltip label={detail}>
      <Tag tone={outcome} tabIndex={0}>
        {outcome === 'not_applicable' ? `Not applicable: ${label}` : label}
      </Tag>
    </Tooltip>
  );
}
