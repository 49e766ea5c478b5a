import { Group, Table, Text } from '@mantine/core';
import { useState } from 'react';
import type { Schemas } from '@greenroom/sdk';
import { capitalised, changeTitleOf, criterionTitleOf, passedOf, versionName } from '@greenroom/wording';
import type { Run } from '../api/runs.ts';
import { BlameTag } from '../results/blame-tag.tsx';
import { conversationAt } from '../results/search.ts';
import { TextLink } from '../ui/links.tsx';
import { Pager } from '../ui/pager.tsx';
import { StatusIcon, Tag, type Status } from '../ui/status.tsx';
import { worstOutcome } from '../ui/tally.tsx';

type Change = Schemas['ScenarioChange'];

export const CHANGES: Record<Change['change'], Status> = {
  broken: 'failed',
  unresolved: 'unresolved',
  flaky: 'waiting',
  fixed: 'passed',
  unchanged: 'waiting',
};

const PER_PAGE = 50;
const SIDE_TEXT = { base: 'xs', sm: 'sm' };

/** Both versions side by side, in the server's order, which has regressions first. */
export function ChangeTable({ run, comparison }: { run: Run; comparison: Schemas['Comparison'] }) {
  const [page, setPage] = useState(1);
  const { scenarios, baseline, candidate } = comparison;
  return (
    <>
      <Pager page={page} pages={Math.ceil(scenarios.length / PER_PAGE)} onChange={setPage} />
      <Table horizontalSpacing="min(16px, 2.5vw)" borderColor="var(--line)" layout="fixed">
        <Table.Thead fz="xs" c="dimmed">
          <Table.Tr>
            <Table.Th fw={500} w={{ base: '36%', sm: '56%' }}>
              Scenario
            </Table.Th>
            <Table.Th fw={500}>
              Baseline: {run.baseline?.name} ({versionName(baseline.version.number)})
            </Table.Th>
            <Table.Th fw={500}>Candidate: {versionName(candidate.version.number)}</Table.Th>
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {scenarios.slice((page - 1) * PER_PAGE, page * PER_PAGE).map((scenario) => (
            <ChangeRow key={scenario.scenarioId} {...scenario} hasBaseline={baseline.runId === run.id} />
          ))}
        </Table.Tbody>
      </Table>
    </>
  );
}

const ChangeRow = ({
  scenarioName,
  channels,
  change,
  failures = [],
  notApplicable = [],
  cause,
  analysis,
  baseline,
  candidate,
  hasBaseline,
}: Change & { hasBaseline: boolean }) => (
  <Table.Tr style={{ verticalAlign: 'top' }}>
    <Table.Td>
      <Group gap="2px 8px">
        <Text fw={500}>{changeTitleOf({ scenarioName, channels })}</Text>
        {change !== 'unchanged' && <Tag tone={CHANGES[change]}>{capitalised(change)}</Tag>}
        <BlameTag analysis={analysis} />
      </Group>
      {cause && (
        <Text size="xs" c="dimmed" mt={2} lineClamp={3}>
          {cause}
        </Text>
      )}
      {[...failures, ...notApplicable].map((verdict) => (
        <Text key={verdict.id} size="xs" c="dimmed" mt={2}>
          {criterionTitleOf(verdict)}: {verdict.reasoning}
        </Text>
      ))}
    </Table.Td>
    <Side {...baseline} isLinked={hasBaseline} />
    <Side {...candidate} isLinked />
  </Table.Tr>
);

/** Only this run's conversations are linked. An earlier run may be another suite's, or outside the viewer's scope. */
const Side = ({ counts, index, isLinked }: Schemas['ScenarioSide'] & { isLinked: boolean }) => (
  <Table.Td>
    <Group gap={6} wrap="nowrap">
      <StatusIcon status={worstOutcome(counts)} size={15} />
      {isLinked ? (
        <TextLink {...conversationAt(index)} fz={SIDE_TEXT}>
          {passedOf(counts)}
        </TextLink>
      ) : (
        <Text fz={SIDE_TEXT}>{passedOf(counts)}</Text>
      )}
    </Group>
  </Table.Td>
);
