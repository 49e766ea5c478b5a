import { Stack } from '@mantine/core';
import type { Schemas } from '@greenroom/sdk';
import { Compare } from '../comparisons/compare.tsx';
import { EarlierComparisons } from '../comparisons/earlier-comparisons.tsx';
import { useDraft } from '../form/field.ts';
import { usePermissions } from '../session/principal.ts';
import { Columns } from '../ui/columns.tsx';
import { JudgeAgreement } from './judge-agreement.tsx';
import { NeedsAttention } from './needs-attention.tsx';
import { Preparation } from './preparation.tsx';
import { StartRun } from './start-run.tsx';

export function OverviewPage() {
  const { canWrite } = usePermissions();
  const draft = useDraft<Schemas['RunOptions']>({});
  const { version, full, repetitions } = draft.value;
  return (
    <Columns>
      <Stack>
        {canWrite && <StartRun draft={draft} />}
        <NeedsAttention />
      </Stack>
      <Stack>
        <Compare version={version} full={full} repetitions={repetitions} />
        <EarlierComparisons />
        {canWrite && <Preparation />}
        <JudgeAgreement />
      </Stack>
    </Columns>
  );
}
