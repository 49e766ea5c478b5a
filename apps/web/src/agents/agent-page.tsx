import { Stack } from '@mantine/core';
import { SuiteList } from '../suites/suite-list.tsx';
import { Columns } from '../ui/columns.tsx';
import { useShownAgent } from './agent-layout.tsx';
import { Versions } from './versions.tsx';

export function AgentPage() {
  const agent = useShownAgent();
  return (
    <Columns>
      <SuiteList agentId={agent.id} />
      <Stack>
        <Versions agent={agent} />
      </Stack>
    </Columns>
  );
}
