import { Injectable, type CanActivate, type ExecutionContext } from '@nestjs/common';
import { DocumentStore, EventLog } from '@greenroom/backend';
import { RUNS_OF_ERASED, runStream } from '@greenroom/contracts';
import { Refusal } from '@greenroom/errors';
import type { CallerRequest } from '../access/access.ts';
import { referencesIn } from '../access/scopes.ts';

/** The reading routes that work a run out again from its plan. */
const NEEDS_THE_PLAN = /\/(export|replay)$/;

/**
 * Closes every writing route to a run that came in an export, whose agent and models are another installation's, and to
 * one whose plan is no longer whole.
 */
@Injectable()
export class ReadOnlyGuard implements CanActivate {
  constructor(
    private readonly log: EventLog,
    private readonly documents: DocumentStore,
  ) {}

  async canActivate(context: ExecutionContext): Promise<true> {
    const { routeOptions, params, caller } = context.switchToHttp().getRequest<CallerRequest>();
    const writes = routeOptions.config.access === 'write';
    if (!writes && !NEEDS_THE_PLAN.test(routeOptions.url ?? '')) return true;
    for (const { id } of referencesIn(params).filter(({ kind }) => kind === 'run')) {
      const erased = (await this.documents.get(caller.tenant, RUNS_OF_ERASED, id))?.value;
      if (erased?.isPlanGone)
        throw new Refusal(
          'read_only',
          `The suite of run ${id} has been erased, so the run can only be read or erased.`,
        );
      if (erased && writes)
        throw new Refusal(
          'read_only',
          `Run ${id} played a scenario that has been erased, so it is read-only. Start a new run.`,
        );
      const [started] = writes ? await this.log.read(runStream(caller.tenant, id), { limit: 1 }) : [];
      if (started?.signer) throw new Refusal('read_only', `Run ${id} was opened from an export, so it is read-only.`);
    }
    return true;
  }
}
