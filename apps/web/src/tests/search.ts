export interface TestsSearch {
  search?: string;
  view?: 'groups' | 'archived';
}

export const testsSearchOf = ({ search, view }: Record<string, unknown>): TestsSearch => ({
  search: typeof search === 'string' ? search : undefined,
  view: view === 'groups' || view === 'archived' ? view : undefined,
});
