import { QueryCache, QueryClient } from '@tanstack/react-query';
import { greenroom, GreenroomError } from '@greenroom/sdk';
import { acceptSignInLink, currentToken } from '../session/token.ts';

acceptSignInLink();

export const api = greenroom({
  url: location.origin,
  key: '',
  // Read for each request, because a host page renews an embed token by changing the frame's fragment.
  fetch(request) {
    request.headers.set('authorization', `Bearer ${currentToken() ?? ''}`);
    return fetch(request);
  },
});

export const hasStatus = (error: unknown, status: number): boolean =>
  error instanceof GreenroomError && error.status === status;

const isRefusal = (error: unknown): boolean =>
  error instanceof GreenroomError && error.status < 500 && error.status !== 429;

export const queryClient: QueryClient = new QueryClient({
  defaultOptions: {
    // The gateway is often on localhost, so send requests even when the browser says that it is offline.
    queries: { retry: (count, error) => count < 2 && !isRefusal(error), staleTime: 2000, networkMode: 'always' },
    mutations: { networkMode: 'always' },
  },
  queryCache: new QueryCache({
    onError(error, { queryKey }) {
      if (hasStatus(error, 401) && queryKey[0] !== 'me') void queryClient.invalidateQueries({ queryKey: ['me'] });
    },
  }),
});

addEventListener('hashchange', () => {
  acceptSignInLink();
  void queryClient.invalidateQueries();
});
