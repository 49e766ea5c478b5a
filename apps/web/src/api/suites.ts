import { keepPreviousData, useInfiniteQuery, useQueries, useQuery } from '@tanstack/react-query';
import { useParams } from '@tanstack/react-router';
import { body, type Schemas } from '@greenroom/sdk';
import { api } from './client.ts';
import { paged } from './pages.ts';

export type Scenario = Schemas['Scenario'];
export type ScenarioView = Schemas['ScenarioView'];
export type Criterion = Schemas['Criterion'];

const TRENDS_AT_ONCE = 50;

export const useSuiteId = (): string => useParams({ from: '/suites/$suiteId' }).suiteId;

export const inSuite = (suiteId: string) => ({ params: { path: { suiteId } } });
export const inScenario = (suiteId: string, scenarioId: string) => ({ params: { path: { suiteId, scenarioId } } });

export const useSuites = (query: { search?: string; archived?: boolean; agentId?: string }) =>
  useInfiniteQuery({
    queryKey: ['suites', query],
    ...paged((cursor) => body(api.GET('/v1/suites', { params: { query: { ...query, cursor } } }))),
    placeholderData: keepPreviousData,
  });

export const useSuite = (suiteId: string) =>
  useQuery({ queryKey: ['suite', suiteId], queryFn: () => body(api.GET('/v1/suites/{suiteId}', inSuite(suiteId))) });

export const useSuiteAgent = (suiteId: string) =>
  useQuery({
    queryKey: ['suite', suiteId, 'agent'],
    queryFn: () => body(api.GET('/v1/suites/{suiteId}/agent', inSuite(suiteId))),
  });

export const useGroups = (suiteId: string) =>
  useQuery({
    queryKey: ['suite', suiteId, 'groups'],
    queryFn: async () => (await body(api.GET('/v1/suites/{suiteId}/groups', inSuite(suiteId)))).items,
  });

export const useScenarios = (suiteId: string, query: { search?: string; archived?: boolean }) =>
  useInfiniteQuery({
    queryKey: ['suite', suiteId, 'scenarios', query],
    ...paged((cursor) =>
      body(api.GET('/v1/suites/{suiteId}/scenarios', { params: { path: { suiteId }, query: { ...query, cursor } } })),
    ),
    placeholderData: keepPreviousData,
  });

export const useScenario = (suiteId: string, scenarioId: string) =>
  useQuery({
    queryKey: ['suite', suiteId, 'scenario', scenarioId],
    queryFn: () => body(api.GET('/v1/suites/{suiteId}/scenarios/{scenarioId}', inScenario(suiteId, scenarioId))),
    // Never cached, so that the editor does not start from a stale revision.
    gcTime: 0,
  });

export const useCriteria = (suiteId: string, query: { search?: string; shared?: boolean; limit?: number }) =>
  useInfiniteQuery({
    queryKey: ['suite', suiteId, 'criteria', query],
    ...paged((cursor) =>
      body(api.GET('/v1/suites/{suiteId}/criteria', { params: { path: { suiteId }, query: { ...query, cursor } } })),
    ),
    placeholderData: keepPreviousData,
  });

/** Each scenario's latest results, newest first. A scenario has no entry until its results have loaded. */
export function useTrends(suiteId: string, scenarioIds: string[]): Map<string, Schemas['ScenarioResult'][]> {
  const batches = Map.groupBy(scenarioIds, (_, place) => Math.floor(place / TRENDS_AT_ONCE)).values();
  const answers = useQueries({
    queries: [...batches].map((scenarios) => ({
      queryKey: ['suite', suiteId, 'trends', scenarios],
      queryFn: () => body(api.POST('/v1/suites/{suiteId}/trends', { ...inSuite(suiteId), body: { scenarios } })),
    })),
  });
  return new Map(answers.flatMap(({ data }) => data?.items ?? []).map((trend) => [trend.scenarioId, trend.results]));
}

export const startRun = (suiteId: string, options: Schemas['RunOptions']) =>
  body(api.POST('/v1/suites/{suiteId}/runs', { ...inSuite(suiteId), body: options }));

export const addScenario = (suiteId: string, added: Schemas['NewScenario']) =>
  body(api.POST('/v1/suites/{suiteId}/scenarios', { ...inSuite(suiteId), body: added }));

export const editScenario = (suiteId: string, scenarioId: string, edit: Schemas['ScenarioEdit']) =>
  body(api.PUT('/v1/suites/{suiteId}/scenarios/{scenarioId}', { ...inScenario(suiteId, scenarioId), body: edit }));
