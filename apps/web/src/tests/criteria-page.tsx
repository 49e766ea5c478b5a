import { Box, Group, Stack, Text } from '@mantine/core';
import { IconArrowLeft } from '@tabler/icons-react';
import { useState } from 'react';
import type { Schemas } from '@greenroom/sdk';
import { counted, joined } from '@greenroom/wording';
import { useCriteria, useSuiteId } from '../api/suites.ts';
import { checksLabel } from '../editor/criteria.ts';
import { WritersOnly } from '../session/permissions.tsx';
import { DialogButton } from '../ui/dialog-button.tsx';
import { Empty } from '../ui/empty.tsx';
import { ButtonLink } from '../ui/links.tsx';
import { Loaded } from '../ui/loaded.tsx';
import { Panel, Row } from '../ui/panel.tsx';
import { SearchInput } from '../ui/search-input.tsx';
import { ShowMore } from '../ui/show-more.tsx';
import { Tag } from '../ui/status.tsx';
import { CriterionForm } from './criterion-form.tsx';
import { PlatformCriteria } from './platform-criteria.tsx';

export function CriteriaPage() {
  const suiteId = useSuiteId();
  const [search, setSearch] = useState<string>();
  return (
    <Stack gap="sm">
      <Group gap="xs">
        <ButtonLink
          to="/suites/$suiteId/tests"
          params={{ suiteId }}
          activeOptions={{ exact: true }}
          variant="default"
          size="xs"
          leftSection={<IconArrowLeft size={14} />}
        >
          Scenarios
        </ButtonLink>
        <SearchInput label="Search criteria" onSearch={setSearch} />
        <WritersOnly>
          <DialogButton label="New shared criterion" variant="filled" ml="auto" wide>
            {(close) => <CriterionForm close={close} />}
          </DialogButton>
        </WritersOnly>
      </Group>
      <PlatformCriteria />
      <Panel title="Shared criteria" about="Each applies to all scenarios, later ones too, or to chosen ones" flush>
        <Criteria search={search} shared />
      </Panel>
      <Panel title="Scenarios' own criteria" about="No other scenario gets one of these unless you share it" flush>
        <Criteria search={search} shared={false} />
      </Panel>
    </Stack>
  );
}

function Criteria(query: { search?: string; shared: boolean }) {
  const criteria = useCriteria(useSuiteId(), query);
  return (
    <>
      <Loaded query={criteria}>
        {(items) =>
          items.length ? (
            items.map((view) => <CriterionRow key={`${view.scenarioId} ${view.id}`} view={view} />)
          ) : (
            <Empty title={query.search ? 'No criterion matches' : 'None yet'} />
          )
        }
      </Loaded>
      <ShowMore query={criteria} />
    </>
  );
}

function CriterionRow({ view }: { view: Schemas['CriterionView'] }) {
  const { criterion, scenarioName, assigned } = view;
  const reach = `${Array.isArray(criterion.appliesTo) ? '' : 'All '}${counted(assigned, 'scenario')}`;
  const checks = criterion.text && checksLabel(criterion);
  return (
    <Row>
      <Box flex={1}>
        <Text fw={500}>
          {view.label} {criterion.required === false && <Tag>Feedback only</Tag>}
        </Text>
        <Text size="xs" c="dimmed">
          {joined(scenarioName ? `In “${scenarioName}”` : reach, criterion.text ? 'judged' : 'checked by code', checks)}
        </Text>
      </Box>
      <WritersOnly>
        <DialogButton label="Edit" title="Edit criterion" variant="subtle" flex="none" wide>
          {(close) => <CriterionForm stored={view} close={close} />}
        </DialogButton>
      </WritersOnly>
    </Row>
  );
}
