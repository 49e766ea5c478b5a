import { Stack } from '@mantine/core';
import { Link, Outlet } from '@tanstack/react-router';
import { counted } from '@greenroom/wording';
import { useSuite, useSuiteAgent, useSuiteId } from '../api/suites.ts';
import { usePermissions } from '../session/permissions.tsx';
import { ButtonLink, TextLink } from '../ui/links.tsx';
import { Loaded } from '../ui/loaded.tsx';
import { Notice } from '../ui/notice.tsx';
import { PageHeading } from '../ui/page-heading.tsx';
import { TabLinks } from '../ui/tab-links.tsx';

export function SuiteLayout() {
  const suiteId = useSuiteId();
  const params = { suiteId };
  const agent = useSuiteAgent(suiteId).data;
  const { scope, canWrite } = usePermissions();
  const agentName =
    agent && !scope ? (
      <TextLink to="/agents/$agentId" params={{ agentId: agent.id }} underline="always">
        {agent.name}
      </TextLink>
    ) : (
      agent?.name
    );
  return (
    <Loaded query={useSuite(suiteId)}>
      {(suite) => (
        <Stack key={suiteId}>
          <PageHeading
            title={suite.name}
            about={
              <>
                {counted(suite.scenarioCount, 'scenario')} for {agentName}
              </>
            }
          >
            {canWrite && !scope && (
              <ButtonLink to="/suites/$suiteId/settings" params={params} variant="default" size="xs">
                Settings
              </ButtonLink>
            )}
          </PageHeading>
          {suite.archived && <Notice>This suite is archived.</Notice>}
          <TabLinks label="Suite">
            <Link to="/suites/$suiteId" params={params} activeOptions={{ exact: true }}>
              Overview
            </Link>
            <Link to="/suites/$suiteId/tests" params={params}>
              Tests
            </Link>
            {!scope && (
              <Link to="/suites/$suiteId/world" params={params}>
                World
              </Link>
            )}
            <Link to="/suites/$suiteId/results" params={params}>
              Results
            </Link>
            {canWrite && !scope && (
              <Link to="/suites/$suiteId/grade" params={params}>
                Grade logs
              </Link>
            )}
          </TabLinks>
          <Outlet />
        </Stack>
      )}
    </Loaded>
  );
}
