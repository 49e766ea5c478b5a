import { useInfiniteQuery, useQuery } from '@tanstack/react-query';
import { body, type Schemas } from '@greenroom/sdk';
import { api } from './client.ts';
import { paged } from './pages.ts';

export type Agent = Schemas['Agent'];
export type AgentView = Schemas['AgentView'];
export type Tool = Schemas['Tool'];

export const ofAgent = (agentId: string) => ({ params: { path: { agentId } } });

export const useAgents = () =>
  useInfiniteQuery({
    queryKey: ['agents'],
    ...paged((cursor) => body(api.GET('/v1/agents', { params: { query: { cursor } } }))),
  });

export const useAgent = (agentId: string) =>
  useQuery({
    queryKey: ['agent', agentId],
    queryFn: () => body(api.GET('/v1/agents/{agentId}', ofAgent(agentId))),
    gcTime: 0,
  });
