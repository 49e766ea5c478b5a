import { Stack } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { body, type Schemas } from '@greenroom/sdk';
import { counted, kappaInWords, percent } from '@greenroom/wording';
import { api } from '../api/client.ts';
import { inSuite, useSuiteId } from '../api/suites.ts';
import { Compare } from '../comparisons/compare.tsx';
import { EarlierComparisons } from '../comparisons/earlier-comparisons.tsx';
import { useDraft } from '../form/field.ts';
import { usePermissions } from '../session/permissions.tsx';
import { Columns } from '../ui/columns.tsx';
import { Panel } from '../ui/panel.tsx';
import { Value } from '../ui/value.tsx';
import { NeedsAttention } from './needs-attention.tsx';
import { Preparation } from './preparation.tsx';
import { StartRun } from './start-run.tsx';

export function OverviewPage() {
  const { canWrite } = usePermissions();
  const draft = useDraft<Schemas['RunOptions']>({});
  return (
    <Columns>
      <Stack>
        {canWrite && <StartRun draft={draft} />}
        <NeedsAttention />
      </Stack>
      <Stack>
        <Compare {...draft.value} />
        <EarlierComparisons />
        {canWrite && <Preparation />}
        <JudgeAgreement />
      </Stack>
    </Columns>
  );
}

/** How often the judge said what reviewers say. Nothing is shown before the first review. */
function JudgeAgreement() {
  const suiteId = useSuiteId();
  const { data } = useQuery({
    queryKey: ['suite', suiteId, 'agreement'],
    queryFn: () => body(api.GET('/v1/suites/{suiteId}/agreement', inSuite(suiteId))),
  });
  if (!data?.compared) return null;
  const figures = {
    Agreed: percent(data.truePasses + data.trueFailures, data.compared),
    'False passes': data.falsePasses,
    'False failures': data.falseFailures,
    Kappa: kappaInWords(data.kappa),
  };
  return (
    <Panel title="The judge against your reviews" about={`From ${counted(data.compared, 'reviewed verdict')}`}>
      <Value value={figures} />
    </Panel>
  );
}
