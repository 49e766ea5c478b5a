import type { Role } from '@greenroom/contracts';
import type { OutboundResponse } from '@greenroom/outbound';
import type { SentRequest } from './chat.ts';
import type { Redactor } from './redactor.ts';

/** A provider's own header comes before the common ones, which a proxy in front of it may have added. */
const REQUEST_ID_HEADERS = [
  'apim-request-id', // Azure
  'mistral-correlation-id',
  'x-ds-trace-id', // DeepSeek
  'x-amzn-requestid', // Bedrock
  'request-id', // Anthropic
  'x-request-id', // OpenAI, Groq and most others
];
const SHORT_TEXT = /^[^\p{C}\p{Zl}\p{Zp}]{1,200}$/u;

/** As much as is known of the answer to one request. The server chose every value, so none is trusted. */
export interface Received {
  response?: OutboundResponse;
  /** From the body. Gemini and OpenRouter give an id nowhere else. */
  id?: unknown;
  model?: unknown;
}

/** Redacts value by value, so that the body stays JSON. That is slow, and nearly always needless. */
const withoutKeys = (body: string, redactor: Redactor): string =>
  redactor.text(body) === body ? body : JSON.stringify(redactor.plain(JSON.parse(body)));

export function sentRequest(role: Role, body: string, received: Received, redactor: Redactor): SentRequest {
  const { response, id, model } = received;
  const firstShortText = (...values: unknown[]) => {
    const text = values.flat().find((value): value is string => typeof value === 'string' && SHORT_TEXT.test(value));
    return text && redactor.text(text);
  };
  return {
    role,
    body: withoutKeys(body, redactor),
    status: response?.status,
    requestId: firstShortText(...REQUEST_ID_HEADERS.map((name) => response?.headers[name]), id),
    model: firstShortText(model),
  };
}
