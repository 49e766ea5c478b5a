import { useSet } from '@mantine/hooks';
import { useNavigate, useSearch } from '@tanstack/react-router';
import { Button, Group, Paper, SegmentedControl, Stack, Text } from '@mantine/core';
import { useScenarios, useSuiteId } from '../api/suites.ts';
import { choices } from '../form/inputs.tsx';
import { RunButton } from '../overview/run-button.tsx';
import { WritersOnly } from '../session/permissions.tsx';
import { Empty } from '../ui/empty.tsx';
import { ButtonLink } from '../ui/links.tsx';
import { Loaded } from '../ui/loaded.tsx';
import { SearchInput } from '../ui/search-input.tsx';
import { ShowMore } from '../ui/show-more.tsx';
import { GroupButton } from './group-buttons.tsx';
import { ScenarioTable } from './scenario-table.tsx';
import { testsSearchOf, type TestsSearch } from './search.ts';

const VIEWS = choices({ flat: 'Flat', groups: 'By group', archived: 'Archived' });

export function TestsPage() {
  const params = { suiteId: useSuiteId() };
  const { search, view } = useSearch({ from: '/suites/$suiteId/tests' });
  const navigate = useNavigate();
  const show = (next: TestsSearch) =>
    void navigate({ to: '/suites/$suiteId/tests', params, search: { search, view, ...next }, replace: true });
  const scenarios = useScenarios(params.suiteId, { search, archived: view === 'archived' });
  const selection = useSet<string>();

  const nothing =
    search || view === 'archived' ? (
      <Empty title="No scenario matches" />
    ) : (
      <Empty title="No scenarios yet">
        A scenario is one customer situation, and what the agent must do in it. Write one, or have some drafted on the
        Overview.
      </Empty>
    );
  return (
    <Stack gap="sm">
      <Group gap="xs">
        <SearchInput label="Search scenarios" initial={search} onSearch={(text) => show({ search: text })} />
        <SegmentedControl
          size="xs"
          aria-label="View"
          mr="auto"
          data={VIEWS}
          value={view ?? 'flat'}
          onChange={(next) => show({ view: testsSearchOf({ view: next }).view })}
        />
        <ButtonLink to="/suites/$suiteId/tests/criteria" params={params} variant="default" size="xs">
          Shared criteria
        </ButtonLink>
        <WritersOnly>
          <RunButton options={{}}>Run all</RunButton>
          <ButtonLink to="/suites/$suiteId/tests/new" params={params} size="xs">
            New scenario
          </ButtonLink>
        </WritersOnly>
      </Group>
      <Paper>
        <Loaded query={scenarios}>
          {(items) =>
            items.length ? (
              <ScenarioTable scenarios={items} byGroup={view === 'groups'} selection={selection} />
            ) : (
              nothing
            )
          }
        </Loaded>
        <ShowMore query={scenarios} />
      </Paper>
      {selection.size > 0 && <SelectionBar selection={selection} />}
    </Stack>
  );
}

const SelectionBar = ({ selection }: { selection: Set<string> }) => (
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
