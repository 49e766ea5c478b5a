import { Box, Checkbox, Text } from '@mantine/core';
import { Link } from '@tanstack/react-router';
import { useState } from 'react';
import type { Schemas } from '@greenroom/sdk';
import { counted, joined, passedOf } from '@greenroom/wording';
import { useSuiteRuns } from '../api/runs.ts';
import { useSuites } from '../api/suites.ts';
import { WritersOnly } from '../session/permissions.tsx';
import { Empty } from '../ui/empty.tsx';
import { dateTime } from '../ui/format.ts';
import { ButtonLink } from '../ui/links.tsx';
import { Loaded } from '../ui/loaded.tsx';
import { Panel, Row } from '../ui/panel.tsx';
import { SearchInput } from '../ui/search-input.tsx';
import { ShowMore } from '../ui/show-more.tsx';
import { StatusIcon } from '../ui/status.tsx';
import { NewSuiteButton } from './new-suite-button.tsx';

export function SuiteList({ agentId }: { agentId?: string }) {
  const [search, setSearch] = useState<string>();
  const [archived, setArchived] = useState(false);
  const suites = useSuites({ agentId, search, archived });
  const actions = (
    <>
      <Checkbox size="xs" label="Archived" checked={archived} onChange={({ target }) => setArchived(target.checked)} />
      <SearchInput label="Search suites" onSearch={setSearch} />
      <WritersOnly>
        <ButtonLink to="/import" variant="default" size="xs">
          Import
        </ButtonLink>
        <NewSuiteButton agentId={agentId} />
      </WritersOnly>
    </>
  );
  const nothing =
    search || archived ? (
      <Empty title="No suite matches" />
    ) : (
      <Empty title="No suites yet">A suite holds the customer situations that one agent must handle.</Empty>
    );
  return (
    <Panel title="Suites" actions={actions} flush>
      <Loaded query={suites}>
        {(items) => (items.length ? items.map((suite) => <SuiteRow key={suite.id} suite={suite} />) : nothing)}
      </Loaded>
      <ShowMore query={suites} />
    </Panel>
  );
}

function SuiteRow({ suite }: { suite: Schemas['SuiteView'] }) {
  const run = useSuiteRuns(suite.id, 'suite').data?.[0];
  return (
    <Row>
      <StatusIcon status={run ? (run.outcome ?? 'running') : 'waiting'} />
      <Box flex={1}>
        <Link to="/suites/$suiteId" params={{ suiteId: suite.id }} data-covers>
          {suite.name}
        </Link>
        <Text size="xs" c="dimmed">
          {joined(counted(suite.scenarioCount, 'scenario'), run && `last run ${dateTime(run.startedAt)}`)}
        </Text>
      </Box>
      <Text size="xs" c="dimmed" ta="right">
        {run && passedOf(run.counts, run.total)}
      </Text>
    </Row>
  );
}
