import { Box, Text } from '@mantine/core';
import { Link } from '@tanstack/react-router';
import { joined, resultOf, versionName } from '@greenroom/wording';
import { useSuiteRuns } from '../api/runs.ts';
import { useSuiteId } from '../api/suites.ts';
import { resultsOf } from '../results/search.ts';
import { dateTime } from '../ui/format.ts';
import { Panel, Row } from '../ui/panel.tsx';
import { ShowMore } from '../ui/show-more.tsx';

export function EarlierComparisons() {
  const suiteId = useSuiteId();
  const runs = useSuiteRuns(suiteId, 'comparison');
  if (!runs.data?.length) return null;
  return (
    <Panel title="Earlier comparisons" flush>
      {runs.data.map((run) => (
        <Row key={run.id}>
          <Box flex={1}>
            <Link {...resultsOf(suiteId, run.id)} data-covers>
              {versionName(run.versions.at(-1)?.number)} against {run.baseline?.name}
            </Link>
            <Text size="xs" c="dimmed">
              {joined(`Run ${run.number}`, run.verdict && resultOf(run), dateTime(run.startedAt))}
            </Text>
          </Box>
        </Row>
      ))}
      <ShowMore query={runs} />
    </Panel>
  );
}
