import { Body, Controller, Get, Post, Query } from '@nestjs/common';
import { ApiCreatedResponse, ApiOkResponse } from '@nestjs/swagger';
import { EventLog } from '@greenroom/backend';
import { runStream, suiteStream, Theme } from '@greenroom/contracts';
import { Refusal } from '@greenroom/errors';
import { Settings } from '@greenroom/settings';
import { Flag, Name, Nested, OneOf, Text, Whole } from '@greenroom/validation';
import { Rules } from '../http/route-rules.ts';
import { Tenants } from '../tenants/tenants.ts';
import { Access, CurrentPrincipal } from './access.ts';
import { Principal, requireKey, requireRole, Scope } from './principal.ts';
import { Tokens } from './tokens.ts';

const EMBED_SECONDS = 15 * 60;
const MAX_SECONDS = 12 * 60 * 60;

class NewEmbedToken extends Scope {
  @Name({ about: 'Your id or name for the person. The log records `user:` and this as the actor.' })
  user!: string;

  @OneOf(['read', 'write'], { optional: true, about: 'Default: read.' })
  role?: 'read' | 'write';

  @Whole({ optional: true, min: 1, max: MAX_SECONDS, about: `In seconds. Default: ${EMBED_SECONDS}.` })
  expiresIn?: number;

  @Nested(() => Theme, { optional: true, about: "Takes the place of the tenant's colours." })
  theme?: Theme;
}

class SignInOptions {
  @Flag({ optional: true, about: "For the operator: the link also opens the page of every tenant's runs." })
  overview?: boolean;
}

class IssuedToken {
  @Text()
  token!: string;

  @Text()
  expiresAt!: string;

  @Text({ about: 'Opens the workspace. The token is in its fragment, which a browser sends to no server.' })
  url!: string;
}

@Controller('v1')
export class TokensController {
  constructor(
    private readonly tokens: Tokens,
    private readonly tenants: Tenants,
    private readonly log: EventLog,
    private readonly settings: Settings,
  ) {}

  @Get('me')
  @Access('read')
  @Rules({ isAboutCaller: true })
  @ApiOkResponse({ type: Principal })
  async whoAmI(@CurrentPrincipal() principal: Principal): Promise<Principal> {
    return { ...principal, theme: principal.theme ?? (await this.tenants.load(principal.tenant)).settings.theme };
  }

  @Post('sign-in-links')
  @Access('read')
  @ApiCreatedResponse({ type: IssuedToken })
  async createSignInLink(
    @CurrentPrincipal() principal: Principal,
    @Query() { overview }: SignInOptions,
  ): Promise<IssuedToken> {
    requireKey(principal);
    if (overview) requireRole(principal, 'operator');
    const role = principal.role === 'operator' ? 'admin' : principal.role;
    const issued = await this.tokens.sign({ ...principal, role, overview }, MAX_SECONDS);
    return {
      ...issued,
      url: `${this.settings.GREENROOM_PUBLIC_URL}/${overview ? 'operator' : ''}#key=${issued.token}`,
    };
  }

  @Post('embed-tokens')
  @Access('read')
  @ApiCreatedResponse({ type: IssuedToken })
  async createEmbedToken(@CurrentPrincipal() principal: Principal, @Body() wanted: NewEmbedToken) {
    const { tenant, keyId } = principal;
    const role = wanted.role ?? 'read';
    requireKey(principal);
    requireRole(principal, role);
    const scope = await this.existingScope(tenant, wanted);
    const grant = { tenant, keyId, actor: `user:${wanted.user}`, role, scope, theme: wanted.theme };
    const issued = await this.tokens.sign(grant, wanted.expiresIn ?? EMBED_SECONDS);
    return { ...issued, url: `${this.settings.GREENROOM_PUBLIC_URL}/embed/${tenant}#key=${issued.token}` };
  }

  private async existingScope(tenant: string, { suiteId, runId }: Scope): Promise<Scope> {
    if (!suiteId === !runId) throw new Refusal('invalid', 'Give either a suiteId or a runId.');
    const stream = suiteId ? suiteStream(tenant, suiteId) : runStream(tenant, runId!);
    if (!(await this.log.last(stream)))
      throw new Refusal('not_found', `There is no such ${suiteId ? 'suite' : 'run'}.`);
    return suiteId ? { suiteId } : { runId };
  }
}
