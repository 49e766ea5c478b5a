import { Group, Stack, Text } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { body, type Schemas } from '@greenroom/sdk';
import { COMPARISON_VERDICTS, counted, intervalOf, unprovenInWords } from '@greenroom/wording';
import { api } from '../api/client.ts';
import { inRun, type Run } from '../api/runs.ts';
import { usePermissions } from '../session/permissions.tsx';
import { Loaded } from '../ui/loaded.tsx';
import { Notice } from '../ui/notice.tsx';
import { Panel } from '../ui/panel.tsx';
import { Tag, type Status } from '../ui/status.tsx';
import { CHANGES, ChangeTable } from './change-table.tsx';
import { PlanDifference } from './plan-difference.tsx';

type Comparison = Schemas['Comparison'];

const TONES: Record<Comparison['verdict'], Status> = {
  improved: 'passed',
  regressed: 'failed',
  no_detectable_difference: 'waiting',
  inconclusive: 'unresolved',
};

export function ComparisonView({ run }: { run: Run }) {
  const isRunOnly = Boolean(usePermissions().scope?.runId);
  const comparison = useQuery({
    queryKey: ['run', run.id, 'comparison'],
    queryFn: () => body(api.GET('/v1/runs/{runId}/comparison', inRun(run.id))),
  });
  return (
    <Loaded query={comparison}>
      {(result) => (
        <Panel title="Comparison" flush>
          <Headline {...result} shown={run.notices}>
            {run.baseline?.pointId && !isRunOnly && !run.signer && (
              <PlanDifference suiteId={run.suiteId} pointId={run.baseline.pointId} />
            )}
          </Headline>
          <ChangeTable run={run} comparison={result} />
        </Panel>
      )}
    </Loaded>
  );
}

function Headline(props: Comparison & { shown: string[]; children: ReactNode }) {
  const { verdict, difference, replayed, scenarios, unproven, notices, shown, children } = props;
  const tone = TONES[verdict];
  const byChange = Map.groupBy(scenarios, ({ change }) => change);
  return (
    <Stack gap="xs" px="md" pb="sm" mt={-6}>
      <Group gap="xs">
        <Text fz={22} fw={600} c={tone === 'waiting' ? undefined : `var(--${tone})`} mr={6}>
          {COMPARISON_VERDICTS[verdict]}
        </Text>
        {[...byChange].map(([change, { length }]) => (
          <Tag key={change} tone={CHANGES[change]}>
            {length} {change}
          </Tag>
        ))}
      </Group>
      {difference && (
        <Text c="dimmed">
          {intervalOf(difference, replayed)} From {counted(difference.scenarios, 'scenario')}.
        </Text>
      )}
      {unproven.length > 0 && <Notice tone="unresolved">{unprovenInWords(unproven)}</Notice>}
      {notices
        .filter((notice) => !shown.includes(notice))
        .map((notice) => (
          <Notice key={notice}>{notice}</Notice>
        ))}
      {children}
    </Stack>
  );
}
