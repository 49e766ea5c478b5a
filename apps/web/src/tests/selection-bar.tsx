import { Button, Group, Paper, Text } from '@mantine/core';
import { RunButton } from '../overview/run-button.tsx';
import { GroupButton } from './group-buttons.tsx';

export const SelectionBar = ({ selection }: { selection: Set<string> }) => (
  <Paper role="region" aria-label="Selection" pos="sticky" bottom={16} mx="auto" px="sm" py="xs" shadow="lg">
    <Group gap="xs">
      <Text fw={500}>{selection.size} selected</Text>
      <Button variant="subtle" size="xs" onClick={() => selection.clear()}>
        Clear
      </Button>
      <GroupButton scenarios={[...selection]} onDone={() => selection.clear()} />
      <RunButton options={{ scenarios: [...selection] }} variant="filled">
        Run
      </RunButton>
    </Group>
  </Paper>
);
