import { applyDecorators, createParamDecorator, SetMetadata } from '@nestjs/common';
import { ApiBearerAuth, ApiExtension } from '@nestjs/swagger';
import type { FastifyRequest } from 'fastify';
import type { Caller } from '@greenroom/contracts';

/** What a route asks of its caller. Each level includes those before it. */
export const ACCESS_LEVELS = ['open', 'read', 'write', 'admin', 'operator'] as const;
export type AccessLevel = (typeof ACCESS_LEVELS)[number];

export const ACCESS = Symbol('access');

/** Every route states its level. One that does not is for the operator alone. */
export const Access = (level: AccessLevel) =>
  applyDecorators(
    SetMetadata(ACCESS, level),
    ApiExtension('x-access', level),
    ...(level === 'open' ? [] : [ApiBearerAuth()]),
  );

export type CallerRequest = FastifyRequest & { caller: Caller };

export const CurrentCaller = createParamDecorator(
  (_, context): Caller => context.switchToHttp().getRequest<CallerRequest>().caller,
);
