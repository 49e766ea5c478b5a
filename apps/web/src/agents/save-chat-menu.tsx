import { Button, Menu } from '@mantine/core';
import { useNavigate } from '@tanstack/react-router';
import { useSuites, type Scenario } from '../api/suites.ts';

/** Opens the scenario editor on a chat, in one of the agent's suites. */
export function SaveChatMenu({ agentId, scenario }: { agentId: string; scenario: Scenario }) {
  const navigate = useNavigate();
  const suites = useSuites({ agentId }).data ?? [];
  const open = (suiteId: string) =>
    navigate({ to: '/suites/$suiteId/tests/new', params: { suiteId }, state: { scenario } });
  return (
    <Menu position="bottom-end">
      <Menu.Target>
        <Button variant="default" size="xs">
          Save as a scenario
        </Button>
      </Menu.Target>
      <Menu.Dropdown>
        <Menu.Label>{suites.length ? 'In the suite' : 'Create a suite for this agent first'}</Menu.Label>
        {suites.map(({ id, name }) => (
          <Menu.Item key={id} onClick={() => void open(id)}>
            {name}
          </Menu.Item>
        ))}
      </Menu.Dropdown>
    </Menu>
  );
}
