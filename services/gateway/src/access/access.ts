import { applyDecorators, createParamDecorator } from '@nestjs/common';
import { ApiBearerAuth, ApiExtension } from '@nestjs/swagger';
import type { FastifyRequest } from 'fastify';
import type { AccessRole, Caller } from '@greenroom/contracts';
import { Rules } from '../http/route-rules.ts';
import type { Principal } from './principal.ts';

/** Every route states the least role that it asks for. One that does not is for the operator alone. */
export const Access = (access: AccessRole | 'open') =>
  applyDecorators(Rules({ access }), ApiExtension('x-access', access), ...(access === 'open' ? [] : [ApiBearerAuth()]));

export type CallerRequest = FastifyRequest & { caller: Caller; principal: Principal };

export const CurrentCaller = createParamDecorator(
  (_, context): Caller => context.switchToHttp().getRequest<CallerRequest>().caller,
);

export const CurrentPrincipal = createParamDecorator(
  (_, context): Principal => context.switchToHttp().getRequest<CallerRequest>().principal,
);
