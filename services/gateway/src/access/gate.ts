import { Inject, Injectable } from '@nestjs/common';
import type { FastifyInstance, FastifyReply } from 'fastify';
import { newId, OPERATOR_TENANT } from '@greenroom/contracts';
import { Refusal } from '@greenroom/errors';
import { limitsOf, Settings } from '@greenroom/settings';
import { GATEWAY_OPTIONS, type GatewayOptions } from '../gateway-options.ts';
import { noSuchRoute } from '../http/problem.ts';
import type { CallerRequest } from './access.ts';
import { Authenticator } from './authenticator.ts';
import { requireRole } from './principal.ts';
import { referencesIn, refuseWiderChoices, Scopes } from './scopes.ts';
import { Throttle } from './throttle.ts';

const RECHECK_STREAM_MS = 5000;

/**
 * Authenticates, authorises and throttles every request. It uses Fastify's hooks, because a Nest guard runs only once
 * the body has been read.
 */
@Injectable()
export class Gate {
  constructor(
    private readonly authenticator: Authenticator,
    private readonly scopes: Scopes,
    private readonly throttle: Throttle,
    private readonly settings: Settings,
    @Inject(GATEWAY_OPTIONS) private readonly options: GatewayOptions,
  ) {}

  install(fastify: FastifyInstance): void {
    fastify.addHook('onRequest', (request, reply) => this.admit(request as CallerRequest, reply));
    fastify.addHook('preValidation', (request) => this.confineInput(request as CallerRequest));
  }

  private async admit(request: CallerRequest, reply: FastifyReply): Promise<void> {
    reply.headers({ 'cache-control': 'no-store', 'x-content-type-options': 'nosniff' });
    if (request.is404) throw noSuchRoute();
    const { access = 'operator', isAboutCaller, isOverview, isEventStream } = request.routeOptions.config;
    if (access === 'open') return;
    if (access === 'traces' && this.options.takesKeylessTraces) {
      request.caller = { tenant: OPERATOR_TENANT, actor: 'operator', causation: `request/${newId()}` };
      return;
    }

    const { principal, limits: ownLimits } = await this.authenticator.authenticate(request.headers.authorization);
    const { tenant, actor, role, scope } = principal;
    const limits = role === 'operator' ? undefined : limitsOf(ownLimits, this.settings);
    // A batch of spans that is turned away may be lost for good, and an agent's exporter must not use up the rate.
    if (limits && access !== 'traces') await this.throttle.countRequest(tenant, limits.requestsPerMinute, reply);
    if (!(isOverview && principal.overview)) requireRole(principal, access);
    if (scope && !isAboutCaller) {
      const references = referencesIn(request.params);
      if (!references.length) throw new Refusal('forbidden', 'An embed token opens only its own suite or run.');
      await this.scopes.confine(tenant, scope, references);
    }
    // If the client left while its key was being checked, no close event will come to release its stream slot.
    if (isEventStream && limits && !reply.raw.destroyed) {
      this.throttle.countStream(tenant, limits.streams, reply);
      this.cutWhenAccessEnds(request, reply);
    }
    request.principal = principal;
    request.caller = { tenant, actor, causation: `request/${newId()}` };
  }

  private async confineInput({ principal, query, body }: Partial<CallerRequest>): Promise<void> {
    if (!principal?.scope) return;
    await this.scopes.confine(principal.tenant, principal.scope, [query, body].flatMap(referencesIn));
    refuseWiderChoices(principal.scope, body);
  }

  private cutWhenAccessEnds({ headers }: CallerRequest, { raw }: FastifyReply): void {
    const recheck = () => void this.authenticator.authenticate(headers.authorization).catch(() => raw.destroy());
    const timer = setInterval(recheck, RECHECK_STREAM_MS).unref();
    raw.once('close', () => clearInterval(timer));
  }
}
