import { Box, Checkbox, Group, Table, Text } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import { IconPlayerPlayFilled } from '@tabler/icons-react';
import type { Schemas } from '@greenroom/sdk';
import { capitalised, decided, percent } from '@greenroom/wording';
import type { ScenarioView } from '../api/suites.ts';
import { FoldToggle } from '../form/fold.tsx';
import { RunButton } from '../overview/run-button.tsx';
import { WritersOnly } from '../session/permissions.tsx';
import { StatusIcon, Tag } from '../ui/status.tsx';
import { worstOutcome } from '../ui/tally.tsx';
import { ScenarioDetail } from './scenario-detail.tsx';
import { Sparkline } from './sparkline.tsx';

export const COLUMNS = 6;

interface ScenarioRowProps {
  view: ScenarioView;
  /** Newest first. */
  results: Schemas['ScenarioResult'][];
  showsGroup: boolean;
  isSelected: boolean;
  onSelect: (isSelected: boolean) => void;
}

export function ScenarioRow({ view, results, showsGroup, isSelected, onSelect }: ScenarioRowProps) {
  const [isOpen, { toggle }] = useDisclosure();
  const { name, group, channels = ['chat'] } = view.scenario;
  const [latest] = results;
  return (
    <>
      <Table.Tr h={41}>
        <Table.Td pl="md" pr={0}>
          <WritersOnly>
            <Checkbox
              size="xs"
              aria-label={`Select ${name}`}
              checked={isSelected}
              disabled={view.archived}
              onChange={({ target }) => onSelect(target.checked)}
            />
          </WritersOnly>
        </Table.Td>
        <Table.Td>
          <Group gap="2px 8px">
            <FoldToggle isOpen={isOpen} onToggle={toggle}>
              {name}
            </FoldToggle>
            {showsGroup && group && (
              <Box visibleFrom="sm">
                <Tag>{group}</Tag>
              </Box>
            )}
            {!view.runnable && <Tag tone="unresolved">Needs a required criterion</Tag>}
          </Group>
        </Table.Td>
        <Table.Td c="dimmed" visibleFrom="sm">
          {capitalised(channels.join(', '))}
        </Table.Td>
        <Table.Td>{latest ? <Accuracy counts={latest.counts} /> : <Text c="dimmed">Not run</Text>}</Table.Td>
        <Table.Td visibleFrom="sm">
          <Sparkline results={results} />
        </Table.Td>
        <Table.Td>
          {view.runnable && !view.archived && (
            <WritersOnly>
              <RunButton options={{ scenarios: [view.id] }} aria-label={`Run ${name}`} variant="subtle" px={8}>
                <IconPlayerPlayFilled size={13} />
              </RunButton>
            </WritersOnly>
          )}
        </Table.Td>
      </Table.Tr>
      {isOpen && (
        <Table.Tr bg="var(--page)">
          <Table.Td colSpan={COLUMNS} p="md">
            <ScenarioDetail view={view} latest={latest} />
          </Table.Td>
        </Table.Tr>
      )}
    </>
  );
}

const Accuracy = ({ counts }: { counts: Schemas['Counts'] }) => (
  <Group gap="0 6px">
    <StatusIcon status={worstOutcome(counts)} size={15} />
    {percent(counts.passed, decided(counts))}
    {counts.unresolved > 0 && (
      <Text size="xs" c="var(--unresolved)">
        {counts.unresolved} unresolved
      </Text>
    )}
  </Group>
);
