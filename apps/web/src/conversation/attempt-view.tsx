import { Group, Stack, Text } from '@mantine/core';
import { useState } from 'react';
import { useLiveTranscript } from '../api/live.ts';
import type { Attempt, Run } from '../api/runs.ts';
import { ENDINGS } from '../results/wording.ts';
import { Columns } from '../ui/columns.tsx';
import { duration, joined } from '../ui/format.ts';
import { Panel } from '../ui/panel.tsx';
import { StatusIcon } from '../ui/status.tsx';
import { AttemptNotices } from './attempt-notices.tsx';
import { Evaluation } from './evaluation.tsx';
import { Transcript, type Evidence } from './transcript.tsx';

export function AttemptView({ run, attempt }: { run: Run; attempt: Attempt }) {
  const steps = useLiveTranscript(attempt);
  const [focus, setFocus] = useState<Evidence>();
  const { endReason, durationMs } = attempt;
  return (
    <Columns narrowFirst>
      <Stack>
        <AttemptNotices attempt={attempt} />
        <Evaluation attempt={attempt} canReview={run.status === 'finished'} onQuote={setFocus} />
      </Stack>
      <Panel title="Transcript">
        <Transcript steps={steps} focus={focus} />
        <Group justify="center" gap={6}>
          {!endReason && <StatusIcon status="running" size={14} />}
          <Text size="xs" c="dimmed">
            {endReason ? joined(ENDINGS[endReason], durationMs !== undefined && duration(durationMs)) : 'Under way'}
          </Text>
        </Group>
      </Panel>
    </Columns>
  );
}
