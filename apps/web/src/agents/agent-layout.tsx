import { Stack } from '@mantine/core';
import { Link, Outlet, useParams } from '@tanstack/react-router';
import { createContext, use } from 'react';
import { joined, versionName } from '@greenroom/wording';
import { useAgent, type AgentView } from '../api/agents.ts';
import { WritersOnly } from '../session/permissions.tsx';
import { Loaded } from '../ui/loaded.tsx';
import { PageHeading } from '../ui/page-heading.tsx';
import { TabLinks } from '../ui/tab-links.tsx';
import { TYPES } from './agent-types.ts';

const ShownAgent = createContext<AgentView | undefined>(undefined);

export const useShownAgent = (): AgentView => use(ShownAgent)!;

export function AgentLayout() {
  const params = useParams({ from: '/agents/$agentId' });
  return (
    <Loaded query={useAgent(params.agentId)}>
      {(agent) => (
        <Stack key={agent.id}>
          <PageHeading
            title={agent.name}
            about={joined(
              TYPES[agent.draft.type],
              agent.latestVersion ? versionName(agent.latestVersion) : 'not published yet',
              agent.latestVersion && agent.hasUnpublishedChanges && 'with unpublished changes',
            )}
          />
          <TabLinks label="Agent">
            <Link to="/agents/$agentId" params={params} activeOptions={{ exact: true }}>
              Overview
            </Link>
            <Link to="/agents/$agentId/settings" params={params}>
              Settings
            </Link>
            <WritersOnly>
              <Link to="/agents/$agentId/playground" params={params}>
                Playground
              </Link>
            </WritersOnly>
          </TabLinks>
          <ShownAgent value={agent}>
            <Outlet />
          </ShownAgent>
        </Stack>
      )}
    </Loaded>
  );
}
