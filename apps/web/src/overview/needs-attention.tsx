import { Box, Group, Text } from '@mantine/core';
import type { Schemas } from '@greenroom/sdk';
import { passedOf } from '@greenroom/wording';
import { useInsights, useSuiteRuns, type Run } from '../api/runs.ts';
import { useSuiteId } from '../api/suites.ts';
import { resultsOf } from '../results/search.ts';
import { Empty } from '../ui/empty.tsx';
import { dateTime } from '../ui/format.ts';
import { TextLink } from '../ui/links.tsx';
import { Loaded } from '../ui/loaded.tsx';
import { Panel, Row } from '../ui/panel.tsx';
import { StatusIcon, Tag } from '../ui/status.tsx';

export function NeedsAttention() {
  const suiteId = useSuiteId();
  const runs = useSuiteRuns(suiteId, 'suite');
  const latest = runs.data?.find((run) => run.status === 'finished');
  const about = latest && (
    <TextLink {...resultsOf(suiteId, latest.id)}>
      Run {latest.number}, {dateTime(latest.startedAt)}: {passedOf(latest.counts)}
    </TextLink>
  );
  return (
    <Panel title="Needs attention" about={about} flush>
      <Loaded query={runs}>
        {() =>
          latest ? (
            <Concerns run={latest} />
          ) : (
            <Empty title="No finished run yet">Failed and unresolved criteria of the latest run are listed here.</Empty>
          )
        }
      </Loaded>
    </Panel>
  );
}

function Concerns({ run }: { run: Run }) {
  const nothing =
    run.outcome === 'passed' ? (
      <Empty title="Nothing needs attention">Every conversation of that run passed.</Empty>
    ) : (
      <Empty title="That run left conversations unresolved">{run.stop?.message}</Empty>
    );
  return (
    <Loaded query={useInsights(run.id)}>
      {({ needsAttention }) => (
        <>
          {needsAttention.map((concern) => (
            <Concern key={concern.label} run={run} {...concern} />
          ))}
          {!needsAttention.length && (run.outcome !== 'passed' || !run.neverArose) && nothing}
          {run.neverArose?.map(({ id, label }) => (
            <Untested key={id} label={label} />
          ))}
        </>
      )}
    </Loaded>
  );
}

function Concern({
  run,
  label,
  failed,
  unresolved,
  notApplicable = 0,
  conversations,
}: { run: Run } & Schemas['Concern']) {
  const otherwise = unresolved ? 'unresolved' : 'not_applicable';
  return (
    <Row>
      <StatusIcon status={failed ? 'failed' : otherwise} />
      <Box flex={1}>
        <Text fw={500}>{label}</Text>
        {notApplicable > 0 && (
          <Text size="xs" c="dimmed">
            Where it never arose, the test missed its point. Open a conversation to see what to change.
          </Text>
        )}
        <Group gap="0 12px">
          {[...Map.groupBy(conversations, ({ scenarioName }) => scenarioName)].map(([name, [first]]) => (
            <TextLink key={name} {...resultsOf(run.suiteId, run.id, first?.index)} size="xs">
              {name}
            </TextLink>
          ))}
        </Group>
      </Box>
      {failed > 0 && <Tag tone="failed">{failed} failed</Tag>}
      {unresolved > 0 && <Tag tone="unresolved">{unresolved} unresolved</Tag>}
      {notApplicable > 0 && <Tag tone="not_applicable">{notApplicable} not applicable</Tag>}
    </Row>
  );
}

/** A shared criterion that the run did not test, because it arose in no conversation. */
const Untested = ({ label }: { label: string }) => (
  <Row>
    <StatusIcon status="not_applicable" />
    <Box flex={1}>
      <Text fw={500}>{label}</Text>
      <Text size="xs" c="dimmed">
        This shared criterion never arose in any conversation. Add a scenario in which it does.
      </Text>
    </Box>
    <Tag tone="not_applicable">Not tested</Tag>
  </Row>
);
