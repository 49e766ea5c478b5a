import { Box, Group } from '@mantine/core';
import type { Schemas } from '@greenroom/sdk';
import { decided } from '@greenroom/wording';
import type { Outcome } from '../api/runs.ts';

type Counts = Schemas['Counts'];

/** The outcome that colours a tally. It is `passed` only when something passed and nothing did otherwise. */
export const worstOutcome = ({ passed, failed, unresolved }: Counts): Outcome =>
  failed ? 'failed' : unresolved || !passed ? 'unresolved' : 'passed';

export const TallyBar = ({ counts, total = decided(counts) }: { counts: Counts; total?: number }) => (
  <Group
    role="progressbar"
    aria-label="Conversations decided"
    aria-valuemax={total}
    aria-valuenow={decided(counts)}
    gap={0}
    wrap="nowrap"
    bdrs="xl"
    bg="var(--waiting-wash)"
    style={{ overflow: 'hidden' }}
  >
    {(['passed', 'unresolved', 'failed'] as const).map((outcome) => (
      <Box
        key={outcome}
        h={6}
        w={`${(counts[outcome] * 100) / total}%`}
        miw={counts[outcome] ? 3 : 0}
        bg={`var(--${outcome})`}
      />
    ))}
  </Group>
);
