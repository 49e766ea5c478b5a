import { SegmentedControl } from '@mantine/core';
import { useNavigate } from '@tanstack/react-router';
import { capitalised } from '@greenroom/wording';
import { CONVERSATIONS_PER_PAGE, useConversations, type Run } from '../api/runs.ts';
import { Empty } from '../ui/empty.tsx';
import { Loaded } from '../ui/loaded.tsx';
import { Pager } from '../ui/pager.tsx';
import { Panel, Row } from '../ui/panel.tsx';
import { ShowMore } from '../ui/show-more.tsx';
import { ConversationGrid } from './conversation-grid.tsx';
import { ConversationRow } from './conversation-row.tsx';
import { variantOf } from './labels.ts';
import { OUTCOMES, runLink, useRunSearch, type RunSearch } from './search.ts';

const FILTERS = ['all', ...OUTCOMES].map((value) => ({ value, label: capitalised(value) }));

export function Conversations({ run }: { run: Run }) {
  const { outcome, page = 1 } = useRunSearch();
  const navigate = useNavigate();
  const show = (changes: RunSearch) => void navigate({ ...runLink(changes), resetScroll: false });
  const from = (page - 1) * CONVERSATIONS_PER_PAGE;
  const conversations = useConversations(run.id, outcome ? { outcome } : { from });
  const pages = Math.ceil(run.total / CONVERSATIONS_PER_PAGE);

  const filter = (
    <SegmentedControl
      size="xs"
      aria-label="Show"
      data={FILTERS}
      value={outcome ?? 'all'}
      onChange={(value) => show({ outcome: OUTCOMES.find((known) => known === value), page: undefined })}
    />
  );
  return (
    <Panel title="Conversations" actions={filter} flush>
      <Loaded query={conversations}>
        {(items) => (
          <>
            {!outcome && <ConversationGrid run={run} from={from} conversations={items} />}
            {!outcome && <Pager page={page} pages={pages} onChange={(next) => show({ page: next })} />}
            {items.map((item) => (
              <ConversationRow key={item.index} conversation={item} variant={variantOf(item, run)} />
            ))}
            {!items.length && !conversations.isPlaceholderData && (
              <Empty title={outcome ? `No ${outcome} conversations` : 'Waiting for their turn'} />
            )}
            {outcome && conversations.hasNextPage && (
              <Row>
                <ShowMore query={conversations} />
              </Row>
            )}
          </>
        )}
      </Loaded>
    </Panel>
  );
}
