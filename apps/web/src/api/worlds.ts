import { keepPreviousData, skipToken, useQuery } from '@tanstack/react-query';
import { body, type Schemas } from '@greenroom/sdk';
import { api } from './client.ts';
import { inSuite, useSuite, useSuiteId } from './suites.ts';

export type World = Schemas['World'];

/** For an answer that holds a whole state, which may be 32 MiB: it is read once, never compared, and soon forgotten. */
export const HOLDS_STATE = { staleTime: 'static', structuralSharing: false, gcTime: 30_000 } as const;

export const worldKey = (suiteId: string, revision?: number) => ['world', suiteId, revision];

/** The suite's world without its state and code. */
export const useWorldOutline = () => useSuite(useSuiteId()).data?.world;

/** The suite's whole world, with the revision that an edit of it must name. */
export function useWorld(suiteId: string) {
  const revision = useSuite(suiteId).data?.revision;
  return useQuery({
    queryKey: worldKey(suiteId, revision),
    queryFn: revision
      ? async () => ({ revision, world: await body(api.GET('/v1/suites/{suiteId}/world', inSuite(suiteId))) })
      : skipToken,
    placeholderData: keepPreviousData,
    ...HOLDS_STATE,
  });
}
