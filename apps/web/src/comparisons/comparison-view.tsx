import { Group, Stack, Text } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { body, type Schemas } from '@greenroom/sdk';
import { api } from '../api/client.ts';
import { inRun, type Run } from '../api/runs.ts';
import { usePermissions } from '../session/principal.ts';
import { count, percent } from '../ui/format.ts';
import { Loaded } from '../ui/loaded.tsx';
import { Notice } from '../ui/notice.tsx';
import { Panel } from '../ui/panel.tsx';
import { Tag, type Status } from '../ui/status.tsx';
import { CHANGES, ChangeTable } from './change-table.tsx';
import { PlanDifference } from './plan-difference.tsx';

type Comparison = Schemas['Comparison'];

const VERDICTS: Record<Comparison['verdict'], [label: string, tone: Status]> = {
  improved: ['Improved', 'passed'],
  regressed: ['Regressed', 'failed'],
  no_detectable_difference: ['No detectable difference', 'waiting'],
  inconclusive: ['Inconclusive', 'unresolved'],
};

const POINTS = new Intl.NumberFormat('en', { signDisplay: 'exceptZero', maximumFractionDigits: 0 });
const points = (rate: number) => POINTS.format(rate * 100);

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
            {run.baseline && !isRunOnly && !run.signer && (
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
  const { verdict, difference, scenarios, notices, shown, children } = props;
  const [label, tone] = VERDICTS[verdict];
  const byChange = Map.groupBy(scenarios, ({ change }) => change);
  return (
    <Stack gap="xs" px="md" pb="sm" mt={-6}>
      <Group gap="xs">
        <Text fz={22} fw={600} c={tone === 'waiting' ? undefined : `var(--${tone})`} mr={6}>
          {label}
        </Text>
        {[...byChange].map(([change, { length }]) => (
          <Tag key={change} tone={CHANGES[change]}>
            {length} {change}
          </Tag>
        ))}
      </Group>
      {difference && (
        <Text c="dimmed">
          Over {count(difference.scenarios, 'scenario')}, the pass rate went from {percent(difference.baselineRate, 1)}{' '}
          to {percent(difference.candidateRate, 1)}. With 95% confidence, the change is between {points(difference.low)}{' '}
          and {points(difference.high)} points.
        </Text>
      )}
      {notices
        .filter((notice) => !shown.includes(notice))
        .map((notice) => (
          <Notice key={notice}>{notice}</Notice>
        ))}
      {children}
    </Stack>
  );
}
