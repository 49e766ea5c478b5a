import { queryOptions, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { body } from '@greenroom/sdk';
import { api } from '../api/client.ts';
import type { Run } from '../api/runs.ts';

export const principalQuery = queryOptions({ queryKey: ['me'], queryFn: () => body(api.GET('/v1/me')) });

/** Used only to decide which controls to show. The server enforces the permissions. */
export function usePermissions() {
  const { data } = useQuery({ ...principalQuery, refetchOnMount: false });
  return { canWrite: data !== undefined && data.role !== 'read', scope: data?.scope, overview: data?.overview };
}

/** Retry, rescore, review and fork need a finished run that was made here, not opened from a file. */
export const useCanEditResults = (run: Run): boolean =>
  usePermissions().canWrite && run.status === 'finished' && !run.signer;

export const WritersOnly = ({ children }: { children: ReactNode }) => (usePermissions().canWrite ? children : null);
