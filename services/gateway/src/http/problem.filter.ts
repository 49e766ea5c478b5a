import { STATUS_CODES } from 'node:http';
import { Catch, HttpException, type ArgumentsHost, type ExceptionFilter } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { Refusal, type RefusalKind } from '@greenroom/documents';
import { Logger } from '@greenroom/service-kit';

const STATUS: Record<RefusalKind, number> = {
  invalid: 400,
  unauthenticated: 401,
  forbidden: 403,
  not_found: 404,
  conflict: 409,
  too_large: 413,
  rate_limited: 429,
  unavailable: 503,
};

/** Answers every error as problem+json (RFC 9457). */
@Catch()
export class ProblemFilter implements ExceptionFilter {
  constructor(private readonly logger: Logger) {}

  catch(error: unknown, host: ArgumentsHost): void {
    const reply = host.switchToHttp().getResponse<FastifyReply>();
    const problem = this.describe(error);
    if (reply.raw.headersSent) return void reply.raw.destroy();
    void reply
      .status(problem.status)
      .type('application/problem+json')
      .send({ title: STATUS_CODES[problem.status], ...problem });
  }

  private describe(error: unknown) {
    if (error instanceof Refusal)
      return { status: STATUS[error.kind], detail: error.message, problems: error.problems };
    if (error instanceof HttpException) return { status: error.getStatus(), detail: error.message };
    this.logger.error({ err: error }, 'request failed');
    return { status: 500, detail: "Something went wrong. The server's log says what." };
  }
}
