import { Group, Input, SegmentedControl, SimpleGrid } from '@mantine/core';
import { IconPlayerPlayFilled } from '@tabler/icons-react';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { body, type Schemas } from '@greenroom/sdk';
import { joined } from '@greenroom/wording';
import { VersionField } from '../agents/version-field.tsx';
import { api } from '../api/client.ts';
import { inSuite, useGroups, useSuite, useSuiteAgent, useSuiteId } from '../api/suites.ts';
import type { Draft, Field } from '../form/field.ts';
import { Fold } from '../form/fold.tsx';
import { ChoicesField, FlagField, NumberField } from '../form/inputs.tsx';
import { MappingField } from '../form/value-field.tsx';
import { ScenarioPicker } from '../tests/scenario-picker.tsx';
import { Empty } from '../ui/empty.tsx';
import { Failure } from '../ui/failure.tsx';
import { ButtonLink } from '../ui/links.tsx';
import { Panel } from '../ui/panel.tsx';
import { Estimate } from './estimate.tsx';
import { RunButton } from './run-button.tsx';

type Options = Schemas['RunOptions'];

export function StartRun({ draft }: { draft: Draft<Options> }) {
  const suiteId = useSuiteId();
  const total = useSuite(suiteId).data?.scenarioCount;
  const agent = useSuiteAgent(suiteId).data;
  const estimate = useQuery({
    queryKey: ['suite', suiteId, 'estimate', draft.value],
    queryFn: () => body(api.POST('/v1/suites/{suiteId}/estimate', { ...inSuite(suiteId), body: draft.value })),
    placeholderData: keepPreviousData,
    enabled: Boolean(total),
  });
  if (!total) return <NoScenarios suiteId={suiteId} />;

  const options = draft.fieldOf(estimate.error);
  const { full, repetitions = 1 } = options.value;
  const expected = estimate.error ? undefined : estimate.data;
  const reach =
    expected && (expected.scenarios < total ? `Only ${expected.scenarios} of ${total} scenarios` : 'All scenarios');
  return (
    <Panel title="Check the agent">
      <SimpleGrid cols={{ base: 1, sm: 2 }}>
        <VersionField agent={agent} field={options.at('version')} label="Version to check" />
        <Input.Wrapper
          label="Customers"
          labelElement="div"
          description={full ? 'Calm, frustrated, confused and hurried' : 'One calm customer for each scenario'}
          inputWrapperOrder={['label', 'input', 'description']}
        >
          <SegmentedControl
            fullWidth
            mb={4}
            aria-label="Customers"
            data={['Quick', 'Full']}
            value={full ? 'Full' : 'Quick'}
            onChange={(depth) => options.patch({ full: depth === 'Full' })}
          />
        </Input.Wrapper>
      </SimpleGrid>
      <Fold label="Scenarios and repetitions" summary={joined(reach, repetitions > 1 && `${repetitions} times`)}>
        <Selection options={options} />
      </Fold>
      <Failure error={estimate.error} />
      <Group justify="space-between" wrap="nowrap">
        <Estimate expected={expected} />
        <RunButton
          options={options.value}
          variant="filled"
          size="sm"
          flex="none"
          disabled={!expected}
          leftSection={<IconPlayerPlayFilled size={13} />}
        >
          Run
        </RunButton>
      </Group>
    </Panel>
  );
}

function Selection({ options }: { options: Field<Options> }) {
  const groups = useGroups(useSuiteId()).data?.map(({ name }) => name);
  const budget = options.at('budget').orNothing();
  return (
    <>
      <SimpleGrid cols={{ base: 1, sm: 2 }}>
        <ScenarioPicker
          label="Only these scenarios"
          placeholder="Search"
          value={options.value.scenarios ?? []}
          onChange={(ids) => options.patch({ scenarios: ids.length ? ids : undefined })}
        />
        <ChoicesField
          field={options.at('groups')}
          label={options.value.scenarios ? 'And all of these groups' : 'Only these groups'}
          placeholder={options.value.groups ? undefined : 'Choose'}
          data={groups}
        />
      </SimpleGrid>
      <FlagField field={options.at('lastFailed')} label="Only what did not pass in the last run" />
      <SimpleGrid cols={{ base: 1, sm: 3 }}>
        <NumberField field={options.at('repetitions')} label="Repetitions" placeholder="1" />
        <NumberField field={budget.at('tokens')} label="Stop at this many tokens" placeholder="No limit" />
        <NumberField field={budget.at('usd')} label="Stop at this many dollars" placeholder="No limit" />
      </SimpleGrid>
      <MappingField
        field={options.at('labels').as()}
        label="Labels"
        description="Such as a commit or a branch"
        noun="label"
      />
    </>
  );
}

const NoScenarios = ({ suiteId }: { suiteId: string }) => (
  <Panel title="Check the agent">
    <Empty
      title="Nothing to run yet"
      action={
        <ButtonLink to="/suites/$suiteId/tests/new" params={{ suiteId }}>
          Write the first scenario
        </ButtonLink>
      }
    >
      A scenario is one customer situation, and what the agent must do in it.
    </Empty>
  </Panel>
);
