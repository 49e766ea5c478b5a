import { Text } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { body } from '@greenroom/sdk';
import { firstOf } from '@greenroom/wording';
import { api } from '../api/client.ts';
import { Notice } from '../ui/notice.tsx';
import { Value } from '../ui/value.tsx';

const MOST_NAMES = 5;

export function PlanDifference({ suiteId, pointId }: { suiteId: string; pointId: string }) {
  const { data } = useQuery({
    queryKey: ['suite', suiteId, 'points', pointId, 'difference'],
    queryFn: () =>
      body(api.GET('/v1/suites/{suiteId}/points/{pointId}/difference', { params: { path: { suiteId, pointId } } })),
  });
  if (!data?.differs) return null;
  const lists = Object.entries({ Added: data.added, Removed: data.removed, Changed: data.changed });
  const described = lists
    .filter(([, scenarios]) => scenarios.length)
    .map(([change, scenarios]) => [
      change,
      firstOf(
        scenarios.map(({ name }) => name),
        MOST_NAMES,
      ),
    ]);
  return (
    <Notice>
      <Text mb={4}>
        Today's plan differs from the saved one. A comparison runs the saved plan, so this never counts.
        {data.changed.some(({ fields }) => fields?.includes('guidance')) && " The suite's guidance has changed."}
      </Text>
      <Value value={Object.fromEntries(described)} />
    </Notice>
  );
}
