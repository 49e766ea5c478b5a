import type { FaultKind } from '@greenroom/contracts';
import { isObject } from '@greenroom/json';
import { OutboundError, type OutboundResponse, type ResponseHeaders } from '@greenroom/outbound';
import { readErrorBody, type ErrorBody } from './error-body.ts';
import type { Redactor } from './redactor.ts';

export type CallErrorKind =
  /** May well work the next time. */
  | 'transient'
  /** Transient, but each try costs a whole time-out. */
  | 'slow'
  | 'rate_limited'
  /** Every other call would meet it too. */
  | 'fatal'
  | Exclude<FaultKind, 'outage'>;

/** Why one try of a call failed. `retrying` decides whether it becomes a fault. */
export class CallError extends Error {
  override name = 'CallError';

  constructor(
    readonly kind: CallErrorKind,
    message: string,
    readonly retryAfterMs?: number,
  ) {
    super(message);
  }
}

/** A error that the server itself reported. */
export class ErrorAnswer extends CallError {
  constructor(
    kind: CallErrorKind,
    readonly status: number,
    readonly body: ErrorBody,
    /** The status and the server's words, fit to be shown. */
    readonly quote: string,
    retryAfterMs?: number,
  ) {
    super(kind, quote + adviceFor(status, kind), retryAfterMs);
  }
}

const KIND_OF_FAILURE = {
  refused: 'fatal',
  unreachable: 'transient',
  cut: 'transient',
  timeout: 'slow',
  too_large: 'misbehaviour',
  aborted: 'stopped',
} as const;

/** Returns undefined for an error that is no failure of the call, but a bug. */
export function callErrorOfError(error: unknown): CallError | undefined {
  if (error instanceof OutboundError) return new CallError(KIND_OF_FAILURE[error.failure], error.message);
  return error instanceof CallError ? error : undefined;
}

// Providers disagree on statuses: Gemini answers a bad key with 400, and Anthropic and Groq a spend cap.
const BAD_KEY = /API_KEY_INVALID|API key not valid|invalid_api_key/i;
const SPENT =
  /insufficient_quota|billing_hard_limit|credit balance is too low|"quotaId":\s*"\w*PerDay|reached your specified [\w ]{0,30}usage limits|enforced_spend_limit_reached|blocked_api_access|"budget_exceeded"/i;
const QUOTA = /exceeded your current quota/i;
export const ABOUT_THIS_REQUEST = /request too large|moderation|content.(filter|policy)/i;
const EXCERPT_LENGTH = 500;

function kindOf(status: number, body: string, retryAfterMs?: number): CallErrorKind {
  if (status === 408 || status === 409 || (status >= 500 && status !== 501)) return 'transient';
  if (BAD_KEY.test(body) || SPENT.test(body)) return 'fatal';
  if (ABOUT_THIS_REQUEST.test(body)) return 'rejected';
  // Gemini words its per-minute limit as a spent quota, but says when to come back.
  if (status === 429) return QUOTA.test(body) && retryAfterMs === undefined ? 'fatal' : 'rate_limited';
  return status < 400 || (status >= 401 && status <= 405) ? 'fatal' : 'rejected';
}

export function retryAfterOf(headers: ResponseHeaders, body: string, now: number): number | undefined {
  const after = String(headers['retry-after'] ?? /"retryDelay":\s*"([\d.]+)s"/.exec(body)?.[1]);
  const asked = after.endsWith('GMT') ? Date.parse(after) - now : Number(after) * 1000;
  return [Number(headers['retry-after-ms']), asked].find((wait) => wait >= 0);
}

function adviceFor(status: number, kind: CallErrorKind): string {
  if (kind !== 'fatal') return '';
  if (status < 400) return ' Use the address that it redirects to.';
  return status === 404 || status === 405 ? ' Check the address and the model.' : ' Check the key and its quota.';
}

/** A short piece of what a server sent, for a message. It is redacted first, since a cut could split a key. */
export const excerpt = (text: string, redactor: Redactor): string =>
  redactor.text(text).slice(0, EXCERPT_LENGTH).replace(/\s+/g, ' ').trim().toWellFormed();

/** Reads an answer that is not a success. */
export function callErrorOfResponse({ status, headers, text }: OutboundResponse, redactor: Redactor): ErrorAnswer {
  const body = readErrorBody(text);
  const retryAfterMs = retryAfterOf(headers, text, Date.now());
  const said = excerpt(body.explanation, redactor);
  const quote = `HTTP ${status}${said && `: "${said}"`}.`;
  return new ErrorAnswer(kindOf(status, body.text, retryAfterMs), status, body, quote, retryAfterMs);
}

/** The status that an error would have come with, had the server not already sent 200. */
function statusOf(error: unknown, text: string): number {
  const { code, status_code, type } = isObject(error) ? error : {};
  const given = [code, status_code].map(Number).find((status) => status >= 400 && status < 600);
  if (given) return given;
  if (code === 'rate_limit_exceeded') return 429;
  const isRefusal =
    type === 'invalid_request_error' ||
    code === 'context_length_exceeded' ||
    code === 'invalid_prompt' ||
    [BAD_KEY, SPENT].some((pattern) => pattern.test(readErrorBody(text).text));
  return isRefusal ? 400 : 500;
}

/** Gateways such as OpenRouter, and all streams, report a failure after they have sent status 200. */
export function errorInBody(error: unknown, redactor: Redactor): ErrorAnswer {
  const text = JSON.stringify({ error });
  return callErrorOfResponse({ status: statusOf(error, text), headers: {}, text }, redactor);
}
