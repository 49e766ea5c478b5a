interface Page<T> {
  items: T[];
  next?: string;
}

/** The options that make an infinite query of a route with cursor paging. Its data is one list. */
export const paged = <T>(read: (cursor: string | undefined) => Promise<Page<T>>) => ({
  queryFn: ({ pageParam }: { pageParam: string | undefined }) => read(pageParam),
  initialPageParam: undefined as string | undefined,
  getNextPageParam: (page: Page<T>) => page.next,
  select: ({ pages }: { pages: Page<T>[] }) => pages.flatMap((page) => page.items),
});
