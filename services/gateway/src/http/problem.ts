import { STATUS_CODES } from 'node:http';
import type { FastifyReply } from 'fastify';
import {
  PROBLEM_CODES,
  Refusal,
  REFUSAL_CODES,
  type ProblemCode,
  type RefusalCode,
  type RefusalKind,
} from '@greenroom/errors';
import type { JsonObject } from '@greenroom/json';
import { Anything, Mapping, Nested, OneOf, Text, Whole } from '@greenroom/validation';

export const PROBLEM_JSON = 'application/problem+json';

class ExpectationFix {
  @Text()
  criterionId!: string;

  @Mapping({ about: "The check's expected values, changed to agree with the response." })
  returns!: JsonObject;
}

class Mistake {
  @OneOf(PROBLEM_CODES, { about: 'The kind of mistake. Later releases may add codes.' })
  code!: ProblemCode;

  @Anything({ about: 'The keys and indexes that lead to the mistake.' }, [
    { type: 'array', items: { oneOf: [{ type: 'string' }, { type: 'integer' }] } },
  ])
  path!: (string | number)[];

  @Text({ about: 'What is wrong, for a person to read. Names are in backticks.' })
  message!: string;

  @Text({ optional: true, about: "The message without its hints at a suite file's keys, for showing in a form." })
  formMessage?: string;

  @Nested(() => ExpectationFix, { optional: true, about: 'For a response that contradicts a check.' })
  fix?: ExpectationFix;
}

/** Every error's body (RFC 9457). */
export class ProblemDetails {
  @Whole()
  status!: number;

  @Text()
  title!: string;

  @OneOf([...REFUSAL_CODES, 'internal'], { about: 'Why, for a program to read. Later releases may add codes.' })
  code!: RefusalCode | 'internal';

  @Text({ about: 'What is wrong, for a person to read.' })
  detail!: string;

  @Nested(() => Mistake, { optional: true, list: true })
  problems?: Mistake[];
}

export const STATUS: Record<RefusalKind, number> = {
  invalid: 400,
  unauthenticated: 401,
  forbidden: 403,
  not_found: 404,
  conflict: 409,
  too_large: 413,
  rate_limited: 429,
  unavailable: 503,
};

/** The code for an error that Fastify or Nest raised, which has only a status. */
export const codeOf = (status: number): ProblemDetails['code'] =>
  (Object.keys(STATUS) as RefusalKind[]).find((kind) => STATUS[kind] === status) ??
  (status < 500 ? 'invalid' : 'internal');

export const noSuchRoute = () => new Refusal('not_found', 'There is no such route. /openapi.json lists them all.');

export function sendProblem(reply: FastifyReply, problem: Omit<ProblemDetails, 'title'>): void {
  if (problem.status === 401) reply.header('www-authenticate', 'Bearer');
  void reply
    .status(problem.status)
    .type(PROBLEM_JSON)
    .send({ title: STATUS_CODES[problem.status], ...problem });
}
