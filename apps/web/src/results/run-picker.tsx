import { Group, Text } from '@mantine/core';
import { Link } from '@tanstack/react-router';
import { useEffect, useRef } from 'react';
import { capitalised, joined, resultOf } from '@greenroom/wording';
import { useSuiteRuns } from '../api/runs.ts';
import { dateTime } from '../ui/format.ts';
import { ShowMore } from '../ui/show-more.tsx';
import { StatusIcon } from '../ui/status.tsx';
import classes from './run-picker.module.css';
import { resultsOf } from './search.ts';

export function RunPicker({ suiteId, runId }: { suiteId: string; runId: string }) {
  const runs = useSuiteRuns(suiteId);
  const strip = useRef<HTMLElement>(null);
  const isListed = runs.data?.some(({ id }) => id === runId);
  useEffect(() => {
    const shown = isListed && strip.current?.querySelector<HTMLElement>('[aria-current]');
    // Only the strip moves: scrollIntoView would also scroll the page, and a frame's host.
    if (shown)
      strip.current?.scrollTo({ left: shown.offsetLeft - (strip.current.clientWidth - shown.offsetWidth) / 2 });
  }, [runId, isListed]);
  return (
    <nav ref={strip} aria-label="Runs" className={classes.strip}>
      {runs.data?.map((run) => (
        <Link key={run.id} {...resultsOf(suiteId, run.id)} className={classes.run}>
          <Group gap={6} wrap="nowrap">
            <StatusIcon status={run.outcome ?? 'running'} size={16} />
            <Text fw={600}>Run {run.number}</Text>
            <Text size="xs" c="dimmed" ml="auto" pl="xs">
              {dateTime(run.startedAt)}
            </Text>
          </Group>
          <Text size="xs" c="dimmed" mt={2}>
            {joined(run.kind !== 'suite' && capitalised(run.kind), resultOf(run))}
          </Text>
        </Link>
      ))}
      <ShowMore query={runs} label="Earlier runs" />
    </nav>
  );
}
