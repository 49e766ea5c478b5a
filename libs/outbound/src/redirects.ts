import type { OutboundRequest } from './exchange.ts';

export const MAX_REDIRECTS = 5;
const REDIRECTS = new Set([301, 302, 303, 307, 308]);

export const isHttp = (url: URL): boolean => url.protocol === 'http:' || url.protocol === 'https:';

/** The request that follows an answer, if that is a redirect which is safe to follow. */
export function redirected(request: OutboundRequest, status: number, location: unknown): OutboundRequest | undefined {
  if (!REDIRECTS.has(status) || typeof location !== 'string' || request.followRedirects === false) return undefined;
  const url = URL.parse(location, request.url.href);
  if (!url || !isHttp(url)) return undefined;
  const next = status === 303 ? { ...request, url, method: 'GET', body: undefined } : { ...request, url };
  if (url.origin === request.url.origin) return next;
  // Any header, and any body, may hold a credential.
  return next.body === undefined ? { ...next, headers: undefined } : undefined;
}
