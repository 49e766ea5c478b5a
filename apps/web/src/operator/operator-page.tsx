import { Box, Code, SegmentedControl, Stack, Text } from '@mantine/core';
import { useInfiniteQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { body, type Schemas } from '@greenroom/sdk';
import { joined, passedOf } from '@greenroom/wording';
import { api } from '../api/client.ts';
import { paged } from '../api/pages.ts';
import { usePermissions } from '../session/permissions.tsx';
import { ActionButton } from '../ui/action-button.tsx';
import { Empty } from '../ui/empty.tsx';
import { dateTime } from '../ui/format.ts';
import { Loaded } from '../ui/loaded.tsx';
import { PageHeading } from '../ui/page-heading.tsx';
import { Panel, Row } from '../ui/panel.tsx';
import { ShowMore } from '../ui/show-more.tsx';
import { StatusIcon } from '../ui/status.tsx';

const REFRESH_MS = 5000;

const FILTERS = {
  All: {},
  Running: { status: 'running' },
  'Idle for 10 min': { idleFor: '10m' },
  Failed: { outcome: 'failed' },
  Unresolved: { outcome: 'unresolved' },
} as const;

const STOPS = { cancelled: 'cancelled', budget: 'stopped at its budget', fault: 'stopped by a fault' };

export const OperatorPage = () =>
  usePermissions().overview ? (
    <Stack>
      <PageHeading title="All tenants" about="Transcripts stay with their tenants." />
      <AllRuns />
    </Stack>
  ) : (
    <Empty title="This page is for the operator">
      Open the link that <Code>greenroom sign-in --overview</Code> prints.
    </Empty>
  );

function AllRuns() {
  const [filter, setFilter] = useState<keyof typeof FILTERS>('All');
  const runs = useInfiniteQuery({
    queryKey: ['all-runs', filter],
    ...paged((cursor) => body(api.GET('/v1/all-runs', { params: { query: { ...FILTERS[filter], cursor } } }))),
    refetchInterval: REFRESH_MS,
  });
  const choice = (
    <SegmentedControl
      size="xs"
      aria-label="Which runs"
      data={Object.keys(FILTERS)}
      value={filter}
      onChange={(chosen) => setFilter(chosen as typeof filter)}
    />
  );
  return (
    <Panel title="Runs" actions={choice} flush>
      <Loaded query={runs}>
        {(items) =>
          items.length ? items.map((run) => <RunRow key={run.id} run={run} />) : <Empty title="No such runs" />
        }
      </Loaded>
      <ShowMore query={runs} />
    </Panel>
  );
}

function RunRow({ run }: { run: Schemas['TenantRun'] }) {
  const name = `${run.tenantName}: ${run.suiteName}, run ${run.number}`;
  const params = { path: { tenantId: run.tenantId, runId: run.id } };
  const isRunning = run.status === 'running';
  return (
    <Row>
      <StatusIcon status={run.outcome ?? 'running'} />
      <Box flex={1} miw={0}>
        <Text>{name}</Text>
        <Text size="xs" c="dimmed">
          {joined(
            run.externalId,
            dateTime(run.startedAt),
            isRunning && `last progress ${dateTime(run.lastProgressAt)}`,
            run.stopReason && STOPS[run.stopReason],
          )}
        </Text>
      </Box>
      <Text size="xs" c="dimmed" ta="right">
        {passedOf(run.counts, run.total)}
      </Text>
      {isRunning && !run.stopReason && (
        <ActionButton
          aria-label={`Cancel ${name}`}
          question={`Cancel ${name}? What it has finished is kept.`}
          act={() => api.POST('/v1/tenants/{tenantId}/runs/{runId}/cancel', { params })}
        >
          Cancel
        </ActionButton>
      )}
    </Row>
  );
}
