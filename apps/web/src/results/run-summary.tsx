import { Box, Group, Paper, Stack, Text, Title } from '@mantine/core';
import {
  COMPARISON_VERDICTS,
  counted,
  decided,
  duration,
  firstOutcomeNote,
  grouped,
  joined,
  percent,
  versionName,
} from '@greenroom/wording';
import type { Run } from '../api/runs.ts';
import { Notice } from '../ui/notice.tsx';
import { StatusTag, Tag } from '../ui/status.tsx';
import { TallyBar } from '../ui/tally.tsx';
import { RunActions } from './run-actions.tsx';
import { RunNotices } from './run-notices.tsx';

export function RunSummary({ run }: { run: Run }) {
  // A finished comparison's totals mix its two versions, and its own panel sets them apart.
  const showsTotals = run.kind !== 'comparison' || run.status === 'running';
  const changed = firstOutcomeNote(run);
  return (
    <Paper component="section" aria-label="Summary" p="md">
      <Stack gap="sm">
        <Group justify="space-between" align="start" gap="xs">
          <Box>
            <Group gap="xs">
              <Title order={2}>Run {run.number}</Title>
              {run.verdict ? (
                <Tag tone={run.outcome}>{COMPARISON_VERDICTS[run.verdict]}</Tag>
              ) : (
                <StatusTag status={run.outcome ?? 'running'} />
              )}
            </Group>
            <Text c="dimmed">{described(run)}</Text>
          </Box>
          <RunActions run={run} />
        </Group>
        {showsTotals && <Totals {...run} />}
        {run.stop && <Notice tone="unresolved">{run.stop.message}</Notice>}
        {changed && <Notice>{changed}</Notice>}
        <RunNotices run={run} />
      </Stack>
    </Paper>
  );
}

const described = (run: Run) =>
  joined(
    versionName(run.versions.at(-1)?.number) + (run.baseline ? ` against ${run.baseline.name}` : ''),
    run.styles.length > 1 ? 'Full' : 'Quick',
    counted(run.total, 'conversation'),
    run.repetitions > 1 && counted(run.repetitions, 'repetition'),
    run.finishedAt && duration(run.durationMs),
  );

function Totals({ counts, total, passedFirstTime, passedAfterRecovery }: Run) {
  const left = total - decided(counts);
  return (
    <>
      <Group gap="8px min(32px, 4vw)">
        {!left && <Figure value={percent(counts.passed, total)} label="pass rate" />}
        {counts.passed !== passedFirstTime + passedAfterRecovery && (
          <Figure value={counts.passed} label="passed" tone="passed" />
        )}
        <Figure value={passedFirstTime} label="passed first time" tone="passed" />
        {passedAfterRecovery > 0 && <Figure value={passedAfterRecovery} label="passed after recovery" />}
        <Figure value={counts.failed} label="failed" tone="failed" />
        <Figure value={counts.unresolved} label="unresolved" tone="unresolved" />
        {left > 0 && <Figure value={left} label="to go" />}
      </Group>
      <TallyBar counts={counts} total={total} />
    </>
  );
}

const Figure = ({ value, label, tone }: { value: string | number; label: string; tone?: string }) => (
  <Box>
    <Text fz={22} fw={600} lh={1.2} c={tone && value ? `var(--${tone})` : undefined}>
      {typeof value === 'number' ? grouped(value) : value}
    </Text>{' '}
    <Text size="xs" c="dimmed">
      {label}
    </Text>
  </Box>
);
