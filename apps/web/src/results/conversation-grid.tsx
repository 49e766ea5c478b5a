import { Link } from '@tanstack/react-router';
import { memo } from 'react';
import { CONVERSATIONS_PER_PAGE, type Conversation, type Run } from '../api/runs.ts';
import { statusOf, type Status } from '../ui/status.tsx';
import classes from './conversation-grid.module.css';
import { conversationAt } from './search.ts';

const MARKS: Partial<Record<Status, string>> = { failed: '×', unresolved: '?' };

/** The page at a glance. The rows below say the same, so assistive technology and the Tab key skip it. */
export function ConversationGrid({
  run,
  from,
  conversations,
}: {
  run: Run;
  from: number;
  conversations: Conversation[];
}) {
  const started = new Map(conversations.map((conversation) => [conversation.index, conversation]));
  const length = Math.min(CONVERSATIONS_PER_PAGE, run.total - from);
  return (
    <div className={classes.grid} aria-hidden>
      {Array.from({ length }, (_, place) => (
        <Cell key={place} conversation={started.get(from + place)} />
      ))}
    </div>
  );
}

const Cell = memo(function Cell({ conversation }: { conversation?: Conversation }) {
  const status = statusOf(conversation);
  if (!conversation) return <span className={classes.cell} data-cell={status} />;
  return (
    <Link
      {...conversationAt(conversation.index)}
      className={classes.cell}
      data-cell={status}
      title={`${conversation.scenarioName}, ${conversation.style}: ${status}`}
      tabIndex={-1}
    >
      {MARKS[status]}
    </Link>
  );
});
