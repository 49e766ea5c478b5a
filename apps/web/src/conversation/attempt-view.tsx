import { Group, Stack, Text } from '@mantine/core';
import { useState } from 'react';
import { capitalised, duration, END_REASONS, joined } from '@greenroom/wording';
import { useLiveTranscript } from '../api/live.ts';
import type { Attempt, Run } from '../api/runs.ts';
import { runLink } from '../results/search.ts';
import { useCanEditResults } from '../session/permissions.tsx';
import { Columns } from '../ui/columns.tsx';
import { ButtonLink } from '../ui/links.tsx';
import { Panel } from '../ui/panel.tsx';
import { StatusIcon } from '../ui/status.tsx';
import { AttemptNotices } from './attempt-notices.tsx';
import classes from './attempt-view.module.css';
import { Evaluation } from './evaluation.tsx';
import { ForkButton } from './fork-button.tsx';
import { ModelRequests } from './model-requests.tsx';
import { OpeningHistory } from './opening-history.tsx';
import { ReplayBar, useReplay } from './replay.tsx';
import { ReplayedState } from './replayed-state.tsx';
import { Transcript, type Evidence } from './transcript.tsx';

export function AttemptView({ run, attempt }: { run: Run; attempt: Attempt }) {
  const canEditResults = useCanEditResults(run);
  const steps = useLiveTranscript(attempt);
  const replay = useReplay(attempt.id);
  const [focus, setFocus] = useState<Evidence>();
  const shown = replay.data?.attempt ?? attempt;

  const actions = attempt.outcome && !replay.at && (
    <>
      <ButtonLink {...runLink({ at: 1 })} resetScroll={false} variant="default" size="xs">
        Replay
      </ButtonLink>
      {canEditResults && <ForkButton run={run} attempt={attempt} />}
    </>
  );
  return (
    <>
      {replay.at && <ReplayBar {...replay} at={replay.at} />}
      <Columns narrowFirst>
        <Stack className={classes.beside}>
          <AttemptNotices attempt={shown} />
          {replay.data && <ReplayedState replay={replay.data} />}
          <Evaluation
            attempt={shown}
            isProvisional={replay.data?.provisional}
            canReview={canEditResults && !replay.at}
            onQuote={setFocus}
          />
        </Stack>
        <Stack miw={0}>
          <Panel title="Transcript" actions={actions}>
            <OpeningHistory history={attempt.history} />
            <Transcript steps={replay.data ? shown.transcript : steps} focus={focus} />
            <Ending {...shown} isLive={!replay.at} />
          </Panel>
          {!replay.at && <ModelRequests attempt={attempt} steps={steps} />}
        </Stack>
      </Columns>
    </>
  );
}

const Ending = ({ endReason, durationMs, isLive }: Attempt & { isLive: boolean }) => (
  <Group justify="center" gap={6}>
    {!endReason && isLive && <StatusIcon status="running" size={14} />}
    <Text size="xs" c="dimmed">
      {endReason
        ? joined(capitalised(END_REASONS[endReason]), durationMs !== undefined && duration(durationMs))
        : 'Under way'}
    </Text>
  </Group>
);
