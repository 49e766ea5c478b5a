import { RouteConfig } from '@nestjs/platform-fastify';
import type { AccessRole } from '@greenroom/contracts';

/** What the gateway's hooks must know of a route before its body is read, which is before Nest's guards run. */
export interface RouteRules {
  access?: AccessRole | 'open';
  /** It tells callers only about themselves, so a token of any scope may call it. */
  isAboutCaller?: boolean;
  /** The operator's page calls it, so a token with `overview` may. */
  isOverview?: boolean;
  isEventStream?: boolean;
  /** Its body is handed over as text, whether or not it is JSON. */
  takesText?: boolean;
  maxBodyBytes?: number;
  /** Its body is given to it as it came, and not read as JSON. */
  takesBytes?: boolean;
}

declare module 'fastify' {
  interface FastifyContextConfig extends RouteRules {}
}

/** Adds to a route's rules, where Nest's `RouteConfig` would replace them. */
export const Rules =
  (rules: RouteRules): MethodDecorator =>
  (target, method, descriptor) => {
    const earlier = Reflect.getMetadata(RouteConfig({}).KEY, descriptor.value as object) as RouteRules | undefined;
    RouteConfig({ ...earlier, ...rules })(target, method, descriptor);
  };
