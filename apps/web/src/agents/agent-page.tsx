import { Stack } from '@mantine/core';
import { WritersOnly } from '../session/permissions.tsx';
import { SuiteList } from '../suites/suite-list.tsx';
import { Columns } from '../ui/columns.tsx';
import { useShownAgent } from './agent-layout.tsx';
import { ConnectionCheck } from './connection-check.tsx';
import { Versions } from './versions.tsx';

export function AgentPage() {
  const agent = useShownAgent();
  return (
    <Columns>
      <SuiteList agentId={agent.id} />
      <Stack>
        <WritersOnly>
          <ConnectionCheck agentId={agent.id} />
        </WritersOnly>
        <Versions agent={agent} />
      </Stack>
    </Columns>
  );
}
