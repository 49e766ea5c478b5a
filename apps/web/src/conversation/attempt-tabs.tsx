import { Group, Tabs, Text } from '@mantine/core';
import { useNavigate } from '@tanstack/react-router';
import type { Attempt } from '../api/runs.ts';
import { showing } from '../results/search.ts';
import { StatusIcon } from '../ui/status.tsx';

const TRIGGERS: Record<Attempt['trigger'], string> = { first: '', recovery: 'after a fault', request: 'on request' };

export function AttemptTabs({ attempts, shown }: { attempts: Attempt[]; shown: number }) {
  const navigate = useNavigate();
  return (
    <Tabs
      value={String(shown)}
      onChange={(number) => void navigate(showing({ attempt: Number(number), at: undefined }))}
    >
      <Tabs.List aria-label="Attempts">
        {attempts.map(({ id, outcome, trigger }, place) => (
          <Tabs.Tab key={id} value={String(place + 1)} aria-controls={undefined}>
            <Group gap={6}>
              <StatusIcon status={outcome ?? 'running'} size={16} />
              Attempt {place + 1}
              <Text span size="xs" c="dimmed">
                {TRIGGERS[trigger]}
              </Text>
            </Group>
          </Tabs.Tab>
        ))}
      </Tabs.List>
    </Tabs>
  );
}
