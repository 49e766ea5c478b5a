import { Checkbox, Group, Table, Text, VisuallyHidden } from '@mantine/core';
import { counted } from '@greenroom/wording';
import { useGroups, useSuiteId, useTrends, type ScenarioView } from '../api/suites.ts';
import { RunButton } from '../overview/run-button.tsx';
import { WritersOnly } from '../session/permissions.tsx';
import { RenameGroupButton } from './group-buttons.tsx';
import { COLUMNS, ScenarioRow } from './scenario-row.tsx';

interface ScenarioTableProps {
  scenarios: ScenarioView[];
  byGroup: boolean;
  selection: Set<string>;
}

export function ScenarioTable({ scenarios, byGroup, selection }: ScenarioTableProps) {
  const ids = scenarios.map(({ id }) => id);
  const trends = useTrends(useSuiteId(), ids);
  const sections = Map.groupBy(scenarios, ({ scenario }) => (byGroup ? scenario.group : undefined));
  const isAllSelected = ids.every((id) => selection.has(id));
  const select = (id: string, isSelected: boolean) => (isSelected ? selection.add(id) : selection.delete(id));
  return (
    <Table verticalSpacing={6} borderColor="var(--line)">
      <Table.Thead fz="xs" c="dimmed">
        <Table.Tr>
          <Table.Th w={28} pl="md" pr={0}>
            <VisuallyHidden>Selected</VisuallyHidden>
            <WritersOnly>
              <Checkbox
                size="xs"
                aria-label="Select all shown"
                checked={isAllSelected}
                indeterminate={!isAllSelected && selection.size > 0}
                onChange={() => ids.forEach((id) => select(id, !isAllSelected))}
              />
            </WritersOnly>
          </Table.Th>
          <Table.Th fw={500}>Scenario</Table.Th>
          <Table.Th fw={500} w={140} visibleFrom="sm">
            Channels
          </Table.Th>
          <Table.Th fw={500} w={{ base: 80, sm: 190 }}>
            Accuracy
          </Table.Th>
          <Table.Th fw={500} w={120} visibleFrom="sm">
            Last 10 runs
          </Table.Th>
          <Table.Th w={48}>
            <VisuallyHidden>Run</VisuallyHidden>
          </Table.Th>
        </Table.Tr>
      </Table.Thead>
      {[...sections].toSorted(byName).map(([group, members]) => (
        <Table.Tbody key={group ?? ''}>
          {byGroup && <GroupHeading name={group} />}
          {members.map((view) => (
            <ScenarioRow
              key={view.id}
              view={view}
              results={trends.get(view.id) ?? []}
              showsGroup={!byGroup}
              isSelected={selection.has(view.id)}
              onSelect={(isSelected) => select(view.id, isSelected)}
            />
          ))}
        </Table.Tbody>
      ))}
    </Table>
  );
}

type Section = [group: string | undefined, unknown];
const byName = ([a]: Section, [b]: Section) => (a === undefined ? 1 : b === undefined ? -1 : a.localeCompare(b));

function GroupHeading({ name }: { name: string | undefined }) {
  const group = useGroups(useSuiteId()).data?.find((known) => known.name === name);
  return (
    <Table.Tr bg="var(--sunken)">
      <Table.Th colSpan={COLUMNS} scope="rowgroup" px="md">
        <Group gap="xs">
          <Text fw={600}>{name ?? 'No group'}</Text>
          <Text size="xs" c="dimmed" mr="auto">
            {group && counted(group.scenarioCount, 'scenario')}
          </Text>
          {name && (
            <WritersOnly>
              <RenameGroupButton name={name} />
              <RunButton options={{ groups: [name] }} variant="subtle" size="compact-xs">
                Run group
              </RunButton>
            </WritersOnly>
          )}
        </Group>
      </Table.Th>
    </Table.Tr>
  );
}
