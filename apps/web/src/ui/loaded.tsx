import { Button, Skeleton, Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import { hasStatus } from '../api/client.ts';
import { Empty } from './empty.tsx';
import { messageOf } from './failure.tsx';

interface Query<T> {
  data: T | undefined;
  error: Error | null;
  refetch: () => unknown;
}

/** A query's data, or else its loading or error state. Data that was read once stays up through a later error. */
export function Loaded<T>({ query, children }: { query: Query<T>; children: (data: T) => ReactNode }) {
  if (query.data !== undefined) return children(query.data);
  if (!query.error) return <Loading />;
  if (hasStatus(query.error, 404)) return <Empty title="Not found">{messageOf(query.error)}</Empty>;
  const retry = (
    <Button variant="default" onClick={() => query.refetch()}>
      Try again
    </Button>
  );
  return (
    <Empty title="This could not be loaded" action={retry}>
      {messageOf(query.error)}
    </Empty>
  );
}

export const Loading = () => (
  <Stack role="status" aria-label="Loading" gap="sm" p="md">
    {['40%', '90%', '70%'].map((width) => (
      <Skeleton key={width} h={14} w={width} />
    ))}
  </Stack>
);
