import { ACCESS_ROLES, Theme, type AccessRole } from '@greenroom/contracts';
import { Refusal } from '@greenroom/errors';
import { Flag, Nested, OneOf, Text } from '@greenroom/validation';

/** The one suite or run that an embed token opens. */
export class Scope {
  @Text({ optional: true, about: 'The suite, with all its runs.' })
  suiteId?: string;

  @Text({ optional: true })
  runId?: string;
}

/** Who is calling, and what they may do. */
export class Principal {
  @Text()
  tenant!: string;

  @Text({ about: 'Whom the log records.' })
  actor!: string;

  @OneOf(ACCESS_ROLES)
  role!: AccessRole;

  @Text({ about: 'The key in use, or the one that made the token in use.' })
  keyId!: string;

  @Text({ optional: true, about: 'Present for a token.' })
  expiresAt?: string;

  @Nested(() => Scope, { optional: true, about: 'Present for an embed token.' })
  scope?: Scope;

  @Nested(() => Theme, { optional: true })
  theme?: Theme;

  @Flag({ optional: true, about: "An operator's sign-in token that may also list and cancel every tenant's runs." })
  overview?: boolean;
}

export function requireRole({ role }: Principal, needed: AccessRole): void {
  // Spans are evidence, which a reader may not add to.
  const isAllowed = needed === 'traces' ? role !== 'read' : ACCESS_ROLES.indexOf(role) >= ACCESS_ROLES.indexOf(needed);
  if (!isAllowed) {
    throw new Refusal('forbidden', `This needs the ${needed} role, and yours is ${role}.`);
  }
}

/** A token may not create keys or tokens, or its holder could outlast its expiry. */
export function requireKey({ expiresAt }: Principal): void {
  if (expiresAt) throw new Refusal('forbidden', 'This needs an API key. A token cannot make keys or other tokens.');
}
