import { Box, Group } from '@mantine/core';
import type { Schemas } from '@greenroom/sdk';
import type { Outcome } from '../api/runs.ts';
import { joined } from './format.ts';

export type Counts = Schemas['Counts'];

export const decided = ({ passed, failed, unresolved }: Counts): number => passed + failed + unresolved;

/** Nothing unresolved or empty is green. */
export const worstOf = ({ passed, failed, unresolved }: Counts): Outcome =>
  failed ? 'failed' : unresolved || !passed ? 'unresolved' : 'passed';

export const passedOf = (counts: Counts, total = decided(counts)): string =>
  joined(
    `${counts.passed.toLocaleString('en')} of ${total.toLocaleString('en')} passed`,
    counts.unresolved && `${counts.unresolved.toLocaleString('en')} unresolved`,
  );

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
