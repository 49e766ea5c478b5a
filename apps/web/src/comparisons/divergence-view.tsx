import { Divider, Group, SimpleGrid, Stack, Text } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { body, type Schemas } from '@greenroom/sdk';
import { decidingAttempt, divergenceInWords } from '@greenroom/wording';
import { api } from '../api/client.ts';
import type { Attempt } from '../api/runs.ts';
import { Transcript } from '../conversation/transcript.tsx';
import { BlameTag } from '../results/blame-tag.tsx';
import { Loaded } from '../ui/loaded.tsx';
import { Panel } from '../ui/panel.tsx';
import { StatusIcon, StatusTag } from '../ui/status.tsx';

/** A fork beside its original, with a line where the two diverge. */
export function DivergenceView({ runId, originalId }: { runId: string; originalId: string }) {
  const divergence = useQuery({
    queryKey: ['run', runId, 'divergence'],
    async queryFn() {
      const fork = await body(
        api.GET('/v1/runs/{runId}/conversations/{index}', { params: { path: { runId, index: 0 } } }),
      );
      const query = { otherAttemptId: decidingAttempt(fork)?.id ?? '' };
      return body(
        api.GET('/v1/attempts/{attemptId}/divergence', { params: { path: { attemptId: originalId }, query } }),
      );
    },
  });
  return <Loaded query={divergence}>{(found) => <Divergence {...found} />}</Loaded>;
}

function Divergence({ attempt, other, parting, changedCriteria }: Schemas['Divergence']) {
  const shared = parting?.sharedSteps ?? attempt.transcript.length;
  return (
    <Panel title="The fork and its original" about={divergenceInWords(parting)}>
      <SimpleGrid cols={{ base: 1, sm: 2 }} spacing="xl">
        <Side name="Original" attempt={attempt} shared={shared} changed={changedCriteria} />
        <Side name="Fork" attempt={other} shared={shared} changed={changedCriteria} />
      </SimpleGrid>
    </Panel>
  );
}

const Side = ({
  name,
  attempt,
  shared,
  changed,
}: {
  name: string;
  attempt: Attempt;
  shared: number;
  changed: string[];
}) => (
  <Stack role="group" aria-label={name} gap="xs" miw={0}>
    <Group gap="xs">
      <Text fw={600}>{name}</Text>
      <StatusTag status={attempt.outcome ?? 'running'} />
      <BlameTag analysis={attempt.analysis} />
    </Group>
    {attempt.criteria
      .filter(({ id }) => changed.includes(id))
      .map(({ id, outcome, label }) => (
        <Group key={id} gap={6} wrap="nowrap">
          <StatusIcon status={outcome} size={15} />
          {label}
          {outcome === 'not_applicable' && <StatusTag status={outcome} />}
        </Group>
      ))}
    {shared > 0 && <Transcript steps={attempt.transcript.slice(0, shared)} />}
    {shared < attempt.transcript.length && (
      <>
        <Divider label="They differ from here" />
        <Transcript steps={attempt.transcript.slice(shared)} />
      </>
    )}
  </Stack>
);
