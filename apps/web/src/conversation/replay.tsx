import { Group, Paper, Slider, Stack, Text } from '@mantine/core';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useNavigate } from '@tanstack/react-router';
import { body, type Schemas } from '@greenroom/sdk';
import { duration, joined } from '@greenroom/wording';
import { api } from '../api/client.ts';
import { runLink, useRunSearch } from '../results/search.ts';
import { Failure } from '../ui/failure.tsx';
import { eventName } from '../ui/format.ts';
import { ButtonLink } from '../ui/links.tsx';
import { Notice } from '../ui/notice.tsx';

/** The attempt as it was after event number `at` in the URL. Without `at`, nothing is loaded. */
export function useReplay(attemptId: string) {
  const { at } = useRunSearch();
  const { data, error } = useQuery({
    queryKey: ['replay', attemptId, at],
    queryFn: () => body(api.GET('/v1/attempts/{attemptId}/replay', { params: { path: { attemptId }, query: { at } } })),
    enabled: at !== undefined,
    placeholderData: keepPreviousData,
  });
  return { at, error, data: at ? data : undefined };
}

export function ReplayBar({ at, data, error }: { at: number; data?: Schemas['AttemptReplay']; error: Error | null }) {
  const navigate = useNavigate();
  const { moments = [], differences = [] } = data ?? {};
  const [first, now] = [moments[0], moments[at - 1]];
  return (
    <Paper component="section" aria-label="Replay" px="md" py="sm">
      <Stack gap="xs">
        <Group justify="space-between" wrap="nowrap">
          <Text role="status">
            <b>Replay from the log.</b>{' '}
            {first &&
              now &&
              joined(
                `Event ${at} of ${moments.length}: ${eventName(now.type)}`,
                `after ${duration(Date.parse(now.time) - Date.parse(first.time))}`,
              )}
          </Text>
          <ButtonLink {...runLink({ at: undefined })} resetScroll={false} variant="default" size="xs" flex="none">
            Leave replay
          </ButtonLink>
        </Group>
        {data && (
          <Slider
            thumbLabel="Event"
            label={null}
            min={1}
            max={moments.length}
            value={at}
            onChange={(next) => void navigate({ ...runLink({ at: next }), replace: true, resetScroll: false })}
          />
        )}
        <Failure error={error} />
        {data?.olderRules && (
          <Notice>
            Older scoring rules made this evaluation. Its verdicts are shown as recorded: its checks were not
            recomputed.
          </Notice>
        )}
        {differences.map((difference) => (
          <Notice key={difference} tone="failed" role="alert">
            {difference}
          </Notice>
        ))}
      </Stack>
    </Paper>
  );
}
