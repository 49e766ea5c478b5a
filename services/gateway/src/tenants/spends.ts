import {
  applyDecorators,
  Injectable,
  SetMetadata,
  UseInterceptors,
  type CallHandler,
  type ExecutionContext,
  type NestInterceptor,
} from '@nestjs/common';
import { concatMap } from 'rxjs';
import { Bus } from '@greenroom/backend';
import { Runs, type Usage } from '@greenroom/contracts';
import { Logger } from '@greenroom/service-kit';
import type { CallerRequest } from '../access/access.ts';

const USAGE_OF = Symbol('usage of an answer');

@Injectable()
class Meter implements NestInterceptor {
  constructor(
    private readonly bus: Bus,
    private readonly logger: Logger,
  ) {}

  async intercept(context: ExecutionContext, next: CallHandler<unknown>) {
    const { caller } = context.switchToHttp().getRequest<CallerRequest>();
    const usageOf = Reflect.getMetadata(USAGE_OF, context.getHandler()) as (answer: unknown) => Usage;
    await this.bus.ask(Runs.checkBudget, caller, {});
    const charge = async (answer: unknown) => {
      // The model call is already paid for, so the answer is sent even if recording its usage fails.
      await this.bus
        .ask(Runs.charge, caller, usageOf(answer))
        .catch((err: unknown) => this.logger.error({ err, tenant: caller.tenant }, 'usage was not counted'));
      return answer;
    };
    return next.handle().pipe(concatMap(charge));
  }
}

/**
 * For a route that calls a model outside any run. It closes once the tenant's budget is spent, and adds to its usage.
 */
export const Spends = <Answer>(usageOf: (answer: Answer) => Usage) =>
  applyDecorators(SetMetadata(USAGE_OF, usageOf), UseInterceptors(Meter));
