import { useNavigate } from '@tanstack/react-router';
import { CONVERSATIONS_PER_PAGE, type Conversation, type Run } from '../api/runs.ts';
import { statusOf, type Status } from '../ui/status.tsx';
import classes from './conversation-grid.module.css';
import { conversationAt } from './search.ts';

const MARKS: Partial<Record<Status, string>> = { failed: '×', unresolved: '?' };

interface ConversationGridProps {
  run: Run;
  from: number;
  conversations: Conversation[];
}

/** The page at a glance. The rows below say the same, so assistive technology and the Tab key skip it. */
export function ConversationGrid({ run, from, conversations }: ConversationGridProps) {
  const navigate = useNavigate();
  const started = new Map(conversations.map((conversation) => [conversation.index, conversation]));
  const length = Math.min(CONVERSATIONS_PER_PAGE, run.total - from);
  return (
    <div className={classes.grid} aria-hidden>
      {Array.from({ length }, (_, place) => {
        const conversation = started.get(from + place);
        const status = statusOf(conversation);
        return (
          <span
            key={place}
            className={classes.cell}
            data-cell={status}
            title={conversation && `${conversation.scenarioName}, ${conversation.style}: ${status}`}
            onClick={conversation && (() => void navigate(conversationAt(conversation.index)))}
          >
            {MARKS[status]}
          </span>
        );
      })}
    </div>
  );
}
