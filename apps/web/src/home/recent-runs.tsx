import { Box, Button, FileButton, Text } from '@mantine/core';
import { Link, useNavigate } from '@tanstack/react-router';
import { body } from '@greenroom/sdk';
import { joined, resultOf } from '@greenroom/wording';
import { api } from '../api/client.ts';
import { useRecentRuns, type Run } from '../api/runs.ts';
import { useAction } from '../api/use-action.ts';
import { pageOf } from '../results/search.ts';
import { WritersOnly } from '../session/permissions.tsx';
import { Empty } from '../ui/empty.tsx';
import { FailureDialog } from '../ui/failure.tsx';
import { dateTime } from '../ui/format.ts';
import { Loaded } from '../ui/loaded.tsx';
import { Panel, Row } from '../ui/panel.tsx';
import { ShowMore } from '../ui/show-more.tsx';
import { StatusIcon } from '../ui/status.tsx';

export function RecentRuns() {
  const runs = useRecentRuns();
  return (
    <Panel
      title="Recent runs"
      actions={
        <WritersOnly>
          <OpenFileButton />
        </WritersOnly>
      }
      flush
    >
      <Loaded query={runs}>
        {(items) =>
          items.length ? items.map((run) => <RunRow key={run.id} run={run} />) : <Empty title="No runs yet" />
        }
      </Loaded>
      <ShowMore query={runs} />
    </Panel>
  );
}

const RunRow = ({ run }: { run: Run }) => (
  <Row>
    <StatusIcon status={run.outcome ?? 'running'} />
    <Box flex={1}>
      <Link {...pageOf(run)} data-covers>
        {run.suiteName}, run {run.number}
      </Link>
      <Text size="xs" c="dimmed">
        {joined(dateTime(run.startedAt), run.kind !== 'suite' && run.kind, run.signer && 'from an audit file')}
      </Text>
    </Box>
    <Text size="xs" c="dimmed" ta="right">
      {resultOf(run)}
    </Text>
  </Row>
);

function OpenFileButton() {
  const navigate = useNavigate();
  const open = useAction(
    (file: File) =>
      body(
        api.POST('/v1/exports', {
          body: '',
          bodySerializer: () => file,
          headers: { 'content-type': 'application/x-ndjson' },
        }),
      ),
    (run) => navigate(pageOf(run)),
  );
  return (
    <>
      <FileButton accept=".jsonl" onChange={(file) => file && open.mutate(file)}>
        {(props) => (
          <Button variant="default" size="xs" loading={open.isPending} {...props}>
            Open an audit file
          </Button>
        )}
      </FileButton>
      <FailureDialog action={open} />
    </>
  );
}
