import createClient, { type Client } from 'openapi-fetch';
import type { components, paths } from './generated/api.ts';

export type Schemas = components['schemas'];

export type Problem = Schemas['Mistake'];

export type ErrorCode = Schemas['ProblemDetails']['code'];

/** The server declined a request. One that could not be reached counts as 503. */
export class GreenroomError extends Error {
  override name = 'GreenroomError';
  readonly status: number;
  /** Why, as a stable name. It is absent when no Greenroom answered, as from a proxy. */
  readonly code: ErrorCode | undefined;
  readonly problems: Problem[];

  constructor(status: number, detail: string, problems: Problem[] = [], code?: ErrorCode) {
    super(detail);
    this.status = status;
    this.code = code;
    this.problems = problems;
  }
}

export interface GreenroomOptions {
  url: string;
  /** An API key or an embed token. */
  key: string;
  fetch?: (request: Request) => Promise<Response>;
}

export type Greenroom = Client<paths>;

/** A typed client for every route. A refusal is thrown as a GreenroomError. */
export function greenroom({ url, key, fetch }: GreenroomOptions): Greenroom {
  const client = createClient<paths>({ baseUrl: url, headers: { authorization: `Bearer ${key}` }, fetch });
  client.use({
    onError({ error, request }) {
      if (request.signal.aborted) return;
      const { cause, message } = error as Error & { cause?: { code?: string; message?: string } };
      const reason = cause?.code ?? cause?.message ?? message;
      return new GreenroomError(503, `Greenroom cannot be reached at ${url}${reason ? ` (${reason})` : ''}.`);
    },
    async onResponse({ response }) {
      if (response.ok) return;
      const problem = (await response.json().catch(() => ({}))) as Partial<Schemas['ProblemDetails']>;
      throw new GreenroomError(
        response.status,
        problem.detail ?? `The server answered ${response.status}.`,
        problem.problems,
        problem.code,
      );
    },
  });
  return client;
}

/** The body of a call's answer: `await body(client.GET('/v1/runs'))`. */
export async function body<T>(call: Promise<{ data?: T }>): Promise<T> {
  return (await call).data as T;
}
