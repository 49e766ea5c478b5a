import { Box, Stack, Text } from '@mantine/core';
import { Link, Navigate } from '@tanstack/react-router';
import { versionName } from '@greenroom/wording';
import { TYPES } from '../agents/agent-types.ts';
import { useAgents, type Agent } from '../api/agents.ts';
import { usePermissions, WritersOnly } from '../session/permissions.tsx';
import { SuiteList } from '../suites/suite-list.tsx';
import { Columns } from '../ui/columns.tsx';
import { Empty } from '../ui/empty.tsx';
import { ButtonLink } from '../ui/links.tsx';
import { Loaded } from '../ui/loaded.tsx';
import { PageHeading } from '../ui/page-heading.tsx';
import { Panel, Row } from '../ui/panel.tsx';
import { ShowMore } from '../ui/show-more.tsx';
import { Tag } from '../ui/status.tsx';
import { RecentRuns } from './recent-runs.tsx';

export function HomePage() {
  const { suiteId, runId } = usePermissions().scope ?? {};
  if (runId) return <Navigate to="/runs/$runId" params={{ runId }} replace />;
  if (suiteId) return <Navigate to="/suites/$suiteId" params={{ suiteId }} replace />;
  return (
    <Stack>
      <PageHeading title="Workspace" about="Your agents, and the suites that test them" />
      <Columns>
        <Stack>
          <SuiteList />
          <RecentRuns />
        </Stack>
        <Agents />
      </Columns>
    </Stack>
  );
}

function Agents() {
  const agents = useAgents();
  const connect = (
    <WritersOnly>
      <ButtonLink to="/new-agent" size="xs" variant={agents.data?.length ? 'default' : 'filled'}>
        Connect an agent
      </ButtonLink>
    </WritersOnly>
  );
  return (
    <Panel title="Agents" actions={connect} flush>
      <Loaded query={agents}>
        {(items) =>
          items.length ? (
            items.map(({ id, name, type, latestVersion }) => (
              <Row key={id}>
                <Box flex={1}>
                  <Link to="/agents/$agentId" params={{ agentId: id }} data-covers>
                    {name}
                  </Link>
                  <Text size="xs" c="dimmed">
                    {TYPES[type as Agent['type']]}
                  </Text>
                </Box>
                <Tag>{versionName(latestVersion)}</Tag>
              </Row>
            ))
          ) : (
            <Empty title="Start here">Connect the agent that you want to test, or build one inside Greenroom.</Empty>
          )
        }
      </Loaded>
      <ShowMore query={agents} />
    </Panel>
  );
}
