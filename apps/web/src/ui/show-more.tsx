import { Button } from '@mantine/core';

interface Pages {
  hasNextPage: boolean;
  isFetchingNextPage: boolean;
  fetchNextPage: () => unknown;
}

export const ShowMore = ({ query, label = 'Show more' }: { query: Pages; label?: string }) =>
  query.hasNextPage && (
    <Button
      variant="subtle"
      flex="none"
      m="xs"
      loading={query.isFetchingNextPage}
      onClick={() => query.fetchNextPage()}
    >
      {label}
    </Button>
  );
