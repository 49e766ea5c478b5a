import { queryOptions, useQuery } from '@tanstack/react-query';
import { body } from '@greenroom/sdk';
import { api } from '../api/client.ts';

export const principalQuery = queryOptions({ queryKey: ['me'], queryFn: () => body(api.GET('/v1/me')) });

/** What to offer. The server decides what is allowed. */
export function usePermissions() {
  const { data } = useQuery({ ...principalQuery, refetchOnMount: false });
  return { canWrite: data !== undefined && data.role !== 'read', scope: data?.scope };
}
