import { Catch, HttpException, type ArgumentsHost, type ExceptionFilter } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { Refusal } from '@greenroom/errors';
import { Logger } from '@greenroom/service-kit';
import { ToolRelay } from '../agents/tool-relay.ts';
import { TraceRelay } from '../agents/trace-relay.ts';
import { MIB } from './limits.ts';
import { codeOf, sendProblem, STATUS } from './problem.ts';

/** Answers every error as problem+json (RFC 9457). */
@Catch()
export class ProblemFilter implements ExceptionFilter {
  constructor(
    private readonly logger: Logger,
    private readonly relay: ToolRelay,
    private readonly traces: TraceRelay,
  ) {}

  async catch(error: unknown, host: ArgumentsHost): Promise<void> {
    const reply = host.switchToHttp().getResponse<FastifyReply>();
    const problem = this.describe(error, reply);
    await this.relay.noteRefusal(reply.request, problem.detail);
    await this.traces.noteRefusal(reply.request, problem.status);
    if (reply.raw.headersSent) reply.raw.destroy();
    else sendProblem(reply, problem);
  }

  private describe(error: unknown, { request }: FastifyReply) {
    if (error instanceof Refusal) {
      return { status: STATUS[error.kind], code: error.code, detail: error.message, problems: error.problems };
    }
    if (error instanceof HttpException) {
      const status = error.getStatus();
      const limit = `This route takes a body of at most ${request.routeOptions.bodyLimit / MIB} MiB.`;
      return { status, code: codeOf(status), detail: status === STATUS.too_large ? limit : error.message };
    }
    this.logger.error({ err: error, route: request.routeOptions.url }, 'request failed');
    return { status: 500, code: codeOf(500), detail: "Something went wrong. The server's log says what." };
  }
}
