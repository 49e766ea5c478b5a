import { Stack } from '@mantine/core';
import { useLiveRun } from '../api/live.ts';
import { ComparisonView } from '../comparisons/comparison-view.tsx';
import { DivergenceView } from '../comparisons/divergence-view.tsx';
import { ConversationView } from '../conversation/conversation-view.tsx';
import { usePermissions } from '../session/permissions.tsx';
import { Columns } from '../ui/columns.tsx';
import { Loaded } from '../ui/loaded.tsx';
import { Conversations } from './conversations.tsx';
import { RunDetails } from './run-details.tsx';
import { RunInsights } from './run-insights.tsx';
import { RunSummary } from './run-summary.tsx';
import { useOpenConversation } from './search.ts';

export function RunView({ runId }: { runId: string }) {
  const conversation = useOpenConversation();
  const isRunOnly = Boolean(usePermissions().scope?.runId);
  return (
    <Loaded query={useLiveRun(runId)}>
      {(run) =>
        conversation ? (
          <ConversationView key={conversation} run={run} index={conversation - 1} />
        ) : (
          <>
            <RunSummary run={run} />
            {run.kind === 'comparison' && run.status === 'finished' && <ComparisonView run={run} />}
            {run.fork && run.status === 'finished' && !isRunOnly && !run.signer && (
              <DivergenceView runId={runId} originalId={run.fork.attemptId} />
            )}
            <Columns>
              <Conversations run={run} />
              <Stack>
                {run.status === 'finished' && <RunInsights runId={runId} />}
                <RunDetails run={run} />
              </Stack>
            </Columns>
          </>
        )
      }
    </Loaded>
  );
}
