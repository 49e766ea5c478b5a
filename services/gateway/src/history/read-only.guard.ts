import { Injectable, type CanActivate, type ExecutionContext } from '@nestjs/common';
import { EventLog } from '@greenroom/backend';
import { runStream } from '@greenroom/contracts';
import { Refusal } from '@greenroom/errors';
import type { CallerRequest } from '../access/access.ts';
import { referencesIn } from '../access/scopes.ts';

/** Closes every writing route to a run that came in an export. Its agent and models are another installation's. */
@Injectable()
export class ReadOnlyGuard implements CanActivate {
  constructor(private readonly log: EventLog) {}

  async canActivate(context: ExecutionContext): Promise<true> {
    const { routeOptions, params, caller } = context.switchToHttp().getRequest<CallerRequest>();
    if (routeOptions.config.access !== 'write') return true;
    for (const { kind, id } of referencesIn(params)) {
      const [started] = kind === 'run' ? await this.log.read(runStream(caller.tenant, id), { limit: 1 }) : [];
      if (started?.signer) throw new Refusal('read_only', `Run ${id} was opened from an export, so it is read-only.`);
    }
    return true;
  }
}
