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
import { Bus, EventLog } from '@greenroom/backend';
import { Runs, Suites, type Asked, type Usage } from '@greenroom/contracts';
import type { Models } from '@greenroom/definitions';
import { Logger } from '@greenroom/service-kit';
import type { CallerRequest } from '../access/access.ts';

const SPENDING = Symbol('how a route spends');

type Charge = Asked<typeof Runs.charge>['input'];

/** The models that a request will call. A role that is left out uses the server's own. */
type ModelsOf = (request: CallerRequest, bus: Bus, log: EventLog) => Charge['models'] | Promise<Charge['models']>;

/** An interceptor sees the body before validation, which reads a null field as one that is left out. */
const withoutNulls = <T>(value: T): T =>
  JSON.parse(JSON.stringify(value, (_, field: unknown) => field ?? undefined)) as T;

@Injectable()
class Meter implements NestInterceptor {
  constructor(
    private readonly bus: Bus,
    private readonly log: EventLog,
    private readonly logger: Logger,
  ) {}

  async intercept(context: ExecutionContext, next: CallHandler<unknown>) {
    const request = context.switchToHttp().getRequest<CallerRequest>();
    const { caller } = request;
    const [usageOf, modelsOf] = Reflect.getMetadata(SPENDING, context.getHandler()) as Parameters<typeof Spends>;
    await this.bus.ask(Runs.checkBudget, caller, {});
    const models = withoutNulls(await modelsOf(request, this.bus, this.log));
    const charge = async (answer: unknown) => {
      // The model call is already paid for, so the answer is sent even if recording its usage fails.
      await this.bus
        .ask(Runs.charge, caller, { usage: usageOf(answer), models })
        .catch((err: unknown) => this.logger.error({ err, tenant: caller.tenant }, 'usage was not counted'));
      return answer;
    };
    return next.handle().pipe(concatMap(charge));
  }
}

/**
 * For a route that calls a model outside any run. It closes once the tenant's budget is spent, and adds to its usage.
 */
export const Spends = <Answer>(usageOf: (answer: Answer) => Usage, modelsOf: ModelsOf) =>
  applyDecorators(SetMetadata(SPENDING, [usageOf, modelsOf]), UseInterceptors(Meter));

export const modelsOfSuite = async ({ caller, params }: CallerRequest, bus: Bus): Promise<Models> =>
  (await bus.ask(Suites.get, caller, { suiteId: (params as { suiteId: string }).suiteId })).models;
