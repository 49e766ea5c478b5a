import { Group, SimpleGrid, Stack, Text } from '@mantine/core';
import { useNavigate } from '@tanstack/react-router';
import { body, type Schemas } from '@greenroom/sdk';
import { decidingAttempt, passedOf } from '@greenroom/wording';
import { api } from '../api/client.ts';
import { useConversation } from '../api/runs.ts';
import { inScenario, useSuiteId, type ScenarioView } from '../api/suites.ts';
import { resultsOf } from '../results/search.ts';
import { usePermissions } from '../session/permissions.tsx';
import { ActionButton } from '../ui/action-button.tsx';
import { dateTime } from '../ui/format.ts';
import { ButtonLink, TextLink } from '../ui/links.tsx';
import { Loaded } from '../ui/loaded.tsx';
import { StatusIcon, StatusTag, Tag } from '../ui/status.tsx';

type Result = Schemas['ScenarioResult'];

export function ScenarioDetail({ view, latest }: { view: ScenarioView; latest: Result | undefined }) {
  const { objective, script, criteria = [] } = view.scenario;
  return (
    <Stack gap="sm">
      <Text c="dimmed">{objective ?? script?.map((line) => `“${line}”`).join(' ')}</Text>
      <SimpleGrid cols={{ base: 1, sm: 2 }}>
        <Stack gap={4}>
          <Text fw={600}>Criteria</Text>
          {[...criteria, ...view.sharedCriteria].map((criterion, place) => (
            <Text key={criterion.id}>
              {view.labels[criterion.id!]} {place >= criteria.length && <Tag>Shared</Tag>}{' '}
              {criterion.required === false && <Tag>Feedback only</Tag>}
            </Text>
          ))}
        </Stack>
        {latest && <LatestResult result={latest} />}
      </SimpleGrid>
      <Actions view={view} />
    </Stack>
  );
}

function LatestResult({ result }: { result: Result }) {
  const suiteId = useSuiteId();
  return (
    <Stack gap={4}>
      <TextLink {...resultsOf(suiteId, result.runId, result.index)} fw={600}>
        Run {result.runNumber}, {dateTime(result.startedAt)}: {passedOf(result.counts)}
      </TextLink>
      <Loaded query={useConversation(result.runId, result.index)}>
        {(conversation) =>
          decidingAttempt(conversation)?.criteria.map(({ id, label, outcome, reasoning }) => (
            <Group key={id} gap={6} wrap="nowrap" align="baseline">
              <StatusIcon status={outcome} size={13} />
              <Text>
                {label} {outcome === 'not_applicable' && <StatusTag status={outcome} />}{' '}
                <Text span c="dimmed">
                  {outcome !== 'passed' && reasoning}
                </Text>
              </Text>
            </Group>
          ))
        }
      </Loaded>
    </Stack>
  );
}

function Actions({ view: { id, revision, archived } }: { view: ScenarioView }) {
  const suiteId = useSuiteId();
  const navigate = useNavigate();
  const { canWrite } = usePermissions();
  const editorOf = (scenarioId: string) =>
    ({ to: '/suites/$suiteId/tests/scenarios/$scenarioId', params: { suiteId, scenarioId } }) as const;
  const duplicate = () =>
    body(api.POST('/v1/suites/{suiteId}/scenarios/{scenarioId}/duplicate', inScenario(suiteId, id)));
  const toggleArchived = () =>
    body(
      api.POST(`/v1/suites/{suiteId}/scenarios/{scenarioId}/${archived ? 'restore' : 'archive'}`, {
        ...inScenario(suiteId, id),
        body: { revision },
      }),
    );
  return (
    <Group gap="xs">
      <ButtonLink {...editorOf(id)} variant="default" size="xs">
        {canWrite && !archived ? 'Edit' : 'View'}
      </ButtonLink>
      {canWrite && (
        <>
          <ActionButton act={duplicate} onDone={(copy) => navigate(editorOf(copy.id))}>
            Duplicate
          </ActionButton>
          <ActionButton act={toggleArchived}>{archived ? 'Restore' : 'Archive'}</ActionButton>
        </>
      )}
    </Group>
  );
}
