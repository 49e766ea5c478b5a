import { Inject, Injectable, type CanActivate, type ExecutionContext } from '@nestjs/common';
import { Reflector } from '@nestjs/core';
import { hashOf } from '@greenroom/backend';
import { newId, OPERATOR_TENANT } from '@greenroom/contracts';
import { Refusal } from '@greenroom/documents';
import { Settings } from '@greenroom/service-kit';
import { GATEWAY_OPTIONS, type GatewayOptions } from '../gateway-options.ts';
import { ACCESS, type CallerRequest } from './access.ts';

@Injectable()
export class AccessGuard implements CanActivate {
  private readonly operatorKeyHashes: string[];

  constructor(
    private readonly reflector: Reflector,
    settings: Settings,
    @Inject(GATEWAY_OPTIONS) options: GatewayOptions,
  ) {
    this.operatorKeyHashes = [settings.GREENROOM_ADMIN_KEY, options.processKey].flatMap((key) =>
      key ? hashOf(key) : [],
    );
  }

  canActivate(context: ExecutionContext): boolean {
    if (this.reflector.get(ACCESS, context.getHandler()) === 'open') return true;
    const request = context.switchToHttp().getRequest<CallerRequest>();
    const key = /^Bearer (.+)$/i.exec(request.headers.authorization ?? '')?.[1];
    if (!key || !this.operatorKeyHashes.includes(hashOf(key))) {
      throw new Refusal('unauthenticated', 'Send a valid key as `Authorization: Bearer KEY`.');
    }
    request.caller = { tenant: OPERATOR_TENANT, actor: 'operator', causation: `request/${newId()}` };
    return true;
  }
}
