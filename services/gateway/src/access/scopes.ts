import { Injectable } from '@nestjs/common';
import { EventLog } from '@greenroom/backend';
import { parseAttemptId, runStream } from '@greenroom/contracts';
import { Refusal } from '@greenroom/errors';
import { isObject } from '@greenroom/json';
import type { Scope } from './principal.ts';

const ID_FIELD = /(?<kind>suite|run|attempt)Ids?$/i;

export interface Reference {
  kind: 'suite' | 'run';
  id: string;
}

/** The suites and runs that a request's parameters, query or body name in fields such as `runId` or `baselineRunId`. */
export function referencesIn(fields: unknown): Reference[] {
  return Object.entries(fields ?? {}).flatMap(([name, value]: [string, unknown]) => {
    const kind = ID_FIELD.exec(name)?.groups?.kind?.toLowerCase();
    const ids = [value].flat().filter((id) => typeof id === 'string');
    if (kind === 'attempt') return ids.map((id): Reference => ({ kind: 'run', id: parseAttemptId(id).runId }));
    return kind === 'suite' || kind === 'run' ? ids.map((id): Reference => ({ kind, id })) : [];
  });
}

/** A model or a sandbox can name any of the tenant's secrets, and the present criteria are the suite's, not a run's. */
export function refuseWiderChoices({ runId }: Scope, body: unknown): void {
  const { models, judge, world, currentCriteria } = (body ?? {}) as Record<string, unknown>;
  if (models || judge) throw new Refusal('forbidden', 'An embed token cannot choose models.');
  if (isObject(world) && world.url) throw new Refusal('forbidden', 'An embed token cannot choose a sandbox.');
  if (runId && currentCriteria)
    throw new Refusal('forbidden', "A run's token cannot use its suite's present criteria.");
}

@Injectable()
export class Scopes {
  constructor(private readonly log: EventLog) {}

  /** Anything outside the token's scope gets the same 404 as something that does not exist. */
  async confine(tenant: string, scope: Scope, references: Reference[]): Promise<void> {
    for (const { kind, id } of references) {
      const isInside =
        kind === 'suite'
          ? id === scope.suiteId
          : id === scope.runId || (scope.suiteId !== undefined && (await this.suiteOf(tenant, id)) === scope.suiteId);
      if (!isInside) throw new Refusal('not_found', `There is no such ${kind} within this token's scope.`);
    }
  }

  async suiteOf(tenant: string, runId: string): Promise<string | undefined> {
    const [started] = await this.log.read<'RunStarted'>(runStream(tenant, runId), { limit: 1 });
    return started?.data.run.suiteId;
  }
}
