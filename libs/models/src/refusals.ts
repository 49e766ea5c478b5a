import type { JsonObject } from '@greenroom/json';
import type { ErrorBody } from './error-body.ts';
import type { Redactor } from './redactor.ts';
import { CallFailed } from './retry.ts';
import { ABOUT_THIS_REQUEST, CallError, type ErrorAnswer } from './call-error.ts';

/** The model refuses a setting, not this conversation, so it would refuse every other request of the run too. */
class FormRefused extends CallError {
  constructor(
    /** The request's field, or `api` when only the Responses API would take the request. */
    readonly field: string,
    /** The server's words. They are not redacted: match them, and never show them. */
    readonly said: string,
    message: string,
  ) {
    super('fatal', message);
  }
}

/** The provider answered with an error because it could not parse what its own model wrote. */
class FailedGeneration extends CallError {
  constructor(
    readonly text: string,
    message: string,
  ) {
    super('misbehaviour', message);
  }
}

/** The fields of a request that differ from one conversation to the next. */
const CONVERSATION = ['messages', 'input', 'instructions'];
const ONE_MESSAGE = /\b(messages|input|contents)[.[]\d/;
const TOO_LONG =
  /context.(length|window|size)|maximum context|(prompt|input) is too long|reduce the length|token count.{0,40}exceeds/i;
const NEEDS_RESPONSES_API = /v1\/responses|responses api|tools with reasoning/i;
const NO_SYSTEM_MESSAGE =
  /not support 'system'|(developer|system) instructions? (is|are) not (enabled|supported)|system role not supported/i;
const SPEND_CAP = /spend(ing)? (limit|cap)/i;

/** How servers speak of a field when they do not give its name. */
const WORDS_FOR: Record<string, RegExp> = {
  response_format:
    /response.(format|schema|mime.type)|json.(schema|mode)|json_object|structured.output|output_config\.format|compiled grammar|schema is too complex|schemas? contains too many/i,
  tools:
    /support (tools|tool.use|function.call)|(tool.use|(tool|function).calling)\W.{0,20}not (supported|enabled)|tool choice requires|invalid schema for function|function_declarations|\btools[.[]\d/i,
  model: /(invalid|unknown) model|model not exist|not a valid model|decommissioned|unexpected model name/i,
};

const ADVICE: Record<string, string> = {
  api: "For an agent, use the Responses API (`type: openai-responses`, or `api: responses` if it is hosted), or turn its reasoning off with `parameters: { reasoning_effort: none }`. The customer's and the judge's models need Chat Completions.",
  response_format: 'Set `parameters: { response_format: null }` for this model, to ask for JSON in the prompt alone.',
  tools: "Check the agent's `tools`, and that its model can call tools.",
  model: 'Check `model`.',
  stream: 'Remove `stream`.',
};

const rootOf = (param = '') => param.split(/[.[]/)[0]!;

function isAboutConversation({ param, explanation, text }: ErrorBody): boolean {
  const patterns = [TOO_LONG, ABOUT_THIS_REQUEST];
  return CONVERSATION.includes(rootOf(param)) || ONE_MESSAGE.test(explanation) || patterns.some((p) => p.test(text));
}

/** A field such as `stop` or `user` is also a plain word, so it counts only where it is set off as a name. */
function isNamed(field: string, explanation: string): boolean {
  if (field.includes('_')) return explanation.split(/\W+/).includes(field);
  const quoted = [`'${field}'`, `"${field}"`, `\`${field}\``].some((name) => explanation.includes(name));
  return quoted || explanation.startsWith(`${field}: `) || explanation.endsWith(`: ${field}`);
}

function blamedField({ param, explanation }: ErrorBody, request: Record<string, unknown>): string | undefined {
  if (request.messages && NEEDS_RESPONSES_API.test(explanation)) return 'api';
  const sent = Object.keys(request).filter((field) => request[field] !== undefined && !CONVERSATION.includes(field));
  return (
    sent.find((field) => field === rootOf(param)) ??
    sent.find((field) => Object.hasOwn(WORDS_FOR, field) && WORDS_FOR[field]!.test(explanation)) ??
    sent.find((field) => isNamed(field, explanation))
  );
}

function adviceOn(field: string, parameters: JsonObject): string {
  if (Object.hasOwn(parameters, field)) return `Change or remove \`parameters.${field}\`.`;
  return ADVICE[field] ?? `Check \`parameters\`: the model takes no such \`${field}\`.`;
}

/**
 * Tells apart what a model API means by a 4xx. Unless it plainly blames a setting, it is taken to be about this one
 * conversation, because stopping a run by mistake costs more than one unresolved attempt.
 */
export function diagnose(
  answer: ErrorAnswer,
  request: Record<string, unknown>,
  parameters: JsonObject,
  redactor: Redactor,
): CallError {
  const { kind, status, body, quote } = answer;
  if (body.failedGeneration !== undefined) return new FailedGeneration(redactor.text(body.failedGeneration), quote);
  if (kind !== 'rejected' && status !== 404) return answer;
  if (NO_SYSTEM_MESSAGE.test(body.explanation))
    return new CallError('fatal', `${quote} Set \`model\` to one that takes a system message.`);
  if (isAboutConversation(body)) return new CallError('rejected', quote);
  if (SPEND_CAP.test(body.explanation)) return new CallError('fatal', `${quote} Raise the account's spend limit.`);
  const field = blamedField(body, request);
  return field ? new FormRefused(field, body.explanation, `${quote} ${adviceOn(field, parameters)}`) : answer;
}

const setbackIn = (error: unknown) => (error instanceof CallFailed ? error.callError : undefined);

/** The refused setting that a call failed for, if it failed for one. */
export function refusalIn(error: unknown): Pick<FormRefused, 'field' | 'said'> | undefined {
  const callError = setbackIn(error);
  return callError instanceof FormRefused ? callError : undefined;
}

export const needsResponsesApi = (error: unknown): boolean => refusalIn(error)?.field === 'api';

export function failedGenerationIn(error: unknown): string | undefined {
  const callError = setbackIn(error);
  return callError instanceof FailedGeneration ? callError.text : undefined;
}
