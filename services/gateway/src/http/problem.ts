import { STATUS_CODES } from 'node:http';
import type { FastifyReply } from 'fastify';
import { Refusal } from '@greenroom/errors';
import type { JsonObject } from '@greenroom/json';
import { Anything, Mapping, Nested, Text, Whole } from '@greenroom/validation';

export const PROBLEM_JSON = 'application/problem+json';

class ExpectationFix {
  @Text()
  criterionId!: string;

  @Mapping({ about: "The check's expected values, changed to agree with the response." })
  returns!: JsonObject;
}

class Mistake {
  @Anything({ about: 'The keys and indexes that lead to the mistake.' }, [
    { type: 'array', items: { oneOf: [{ type: 'string' }, { type: 'integer' }] } },
  ])
  path!: (string | number)[];

  @Text()
  message!: string;

  @Nested(() => ExpectationFix, { optional: true, about: 'For a response that contradicts a check.' })
  fix?: ExpectationFix;
}

/** Every error's body (RFC 9457). */
export class ProblemDetails {
  @Whole()
  status!: number;

  @Text()
  title!: string;

  @Text({ about: 'What is wrong, for a person to read.' })
  detail!: string;

  @Nested(() => Mistake, { optional: true, list: true })
  problems?: Mistake[];
}

export const noSuchRoute = () => new Refusal('not_found', 'There is no such route. /openapi.json lists them all.');

export function sendProblem(reply: FastifyReply, problem: Omit<ProblemDetails, 'title'>): void {
  if (problem.status === 401) reply.header('www-authenticate', 'Bearer');
  void reply
    .status(problem.status)
    .type(PROBLEM_JSON)
    .send({ title: STATUS_CODES[problem.status], ...problem });
}
