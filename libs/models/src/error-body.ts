import { asText, isObject, parseBounded, type Json, type JsonObject } from '@greenroom/json';

/** The body of an answer that is not a success, whichever provider's layout it has. */
export interface ErrorBody {
  /** The server's reason, in words. */
  explanation: string;
  /** The path of the request field that it blames, such as `temperature` or `messages[2].content`. */
  param?: string;
  /** All that the server said, with its codes, and without its echoes of the conversation. */
  text: string;
  /** What the model wrote, when the server itself found that unusable. */
  failedGeneration?: string;
}

/** These fields quote the conversation. A customer who says "invalid_api_key" must not be taken for the provider. */
const ECHOES = new Set(['input', 'flagged_input', 'failed_generation']);
/** Groq's codes for a generation that it could not parse. */
const FAILED_GENERATION = new Set<Json | undefined>(['json_validate_failed', 'output_parse_failed', 'tool_use_failed']);

const objectOr = (value: Json | undefined): JsonObject => (isObject(value) ? value : {});
const firstText = (...values: (Json | undefined)[]) => values.find((value) => typeof value === 'string');
const withoutEchoes = (value: Json) => JSON.stringify(value, (key, item: Json) => (ECHOES.has(key) ? undefined : item));

function read(json: Json): ErrorBody {
  // Gemini wraps its error in a list.
  const outer = objectOr(Array.isArray(json) ? json[0] : json);
  const error = isObject(outer.error) ? outer.error : outer;

  // OpenRouter's own message is only "Provider returned error". The provider's body is beside it, as text.
  const { raw } = objectOr(error.metadata);
  if (typeof raw === 'string' && raw) return readErrorBody(raw);

  // Mistral and other Pydantic servers list each mistake with its location.
  const detail = error.detail ?? objectOr(error.message).detail;
  const { loc, msg } = objectOr(Array.isArray(detail) ? detail[0] : undefined);
  const location = Array.isArray(loc)
    ? loc
        .filter((step) => step !== 'body')
        .map(asText)
        .join('.')
    : undefined;
  const mistake = location && typeof msg === 'string' ? `${location}: ${msg}` : undefined;

  const text = withoutEchoes(json);
  return {
    explanation: firstText(error.message, outer.error, outer.message, mistake, detail) ?? text,
    param: firstText(error.param, location),
    text,
    failedGeneration: FAILED_GENERATION.has(error.code) ? firstText(error.failed_generation, '') : undefined,
  };
}

export function readErrorBody(body: string): ErrorBody {
  try {
    return read(parseBounded(body));
  } catch {
    return { explanation: body, text: body };
  }
}
