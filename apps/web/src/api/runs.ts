import { keepPreviousData, useInfiniteQuery, useQuery } from '@tanstack/react-query';
import { body, type Schemas } from '@greenroom/sdk';
import { api } from './client.ts';
import { paged } from './pages.ts';

export type Run = Schemas['Run'];
export type Outcome = NonNullable<Run['outcome']>;
export type Conversation = Schemas['Conversation'];
export type Attempt = Schemas['AttemptReport'];
export type Step = Schemas['Step'];
export type Verdict = Schemas['Verdict'];

export const CONVERSATIONS_PER_PAGE = 100;
const RUNS_PER_PAGE = 10;
const WHILE_RUNNING_MS = 2000;

export const inRun = (runId: string) => ({ params: { path: { runId } } });

export const useSuiteRuns = (suiteId: string, kind?: Run['kind']) =>
  useInfiniteQuery({
    queryKey: ['runs', suiteId, kind],
    ...paged((cursor) =>
      body(
        api.GET('/v1/suites/{suiteId}/runs', {
          params: { path: { suiteId }, query: { kind, cursor, limit: RUNS_PER_PAGE } },
        }),
      ),
    ),
    refetchInterval: ({ state }) =>
      state.data?.pages[0]?.items.some((run) => run.status === 'running') ? WHILE_RUNNING_MS : false,
  });

export const useRecentRuns = () =>
  useInfiniteQuery({
    queryKey: ['runs'],
    ...paged((cursor) => body(api.GET('/v1/runs', { params: { query: { cursor, limit: RUNS_PER_PAGE } } }))),
  });

export const runQuery = (runId: string) => ({
  queryKey: ['run', runId],
  queryFn: () => body(api.GET('/v1/runs/{runId}', inRun(runId))),
});

export const useConversations = (
  runId: string,
  filter: { outcome?: Outcome; from?: number; scenarioId?: string },
  enabled = true,
) =>
  useInfiniteQuery({
    queryKey: ['run', runId, 'conversations', filter],
    ...paged((cursor) =>
      body(
        api.GET('/v1/runs/{runId}/conversations', {
          params: { path: { runId }, query: { ...filter, cursor, limit: CONVERSATIONS_PER_PAGE } },
        }),
      ),
    ),
    placeholderData: keepPreviousData,
    enabled,
  });

export const useConversation = (runId: string, index: number) =>
  useQuery({
    queryKey: ['run', runId, 'conversation', index],
    queryFn: () => body(api.GET('/v1/runs/{runId}/conversations/{index}', { params: { path: { runId, index } } })),
  });

export const useInsights = (runId: string) =>
  useQuery({
    queryKey: ['run', runId, 'insights'],
    queryFn: () => body(api.GET('/v1/runs/{runId}/insights', inRun(runId))),
  });
