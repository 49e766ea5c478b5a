import { Controller } from '@nestjs/common';
import { MessagePattern } from '@nestjs/microservices';
import { Bus, EventLog } from '@greenroom/backend';
import {
  AgentCatalog,
  attemptStream,
  Histories,
  parseAttemptId,
  type Answer,
  type Asked,
  type AttemptEventType,
} from '@greenroom/contracts';
import { Refusal, refuseIfAny } from '@greenroom/errors';
import { Tariffs } from '../billing/tariffs.ts';
import { RunStarter } from '../run-starter.ts';
import { RunStore } from '../run-store.ts';
import { historyProblems } from '../run/define.ts';
import { defineFork, originalOf } from './define-fork.ts';

@Controller()
export class ForksController {
  constructor(
    private readonly log: EventLog,
    private readonly bus: Bus,
    private readonly store: RunStore,
    private readonly tariffs: Tariffs,
    private readonly starter: RunStarter,
  ) {}

  @MessagePattern(Histories.fork)
  async fork({ caller, input }: Asked<typeof Histories.fork>): Answer<typeof Histories.fork> {
    const { attemptId, draft, version: number } = input;
    const events = await this.log.read<AttemptEventType>(attemptStream(caller.tenant, attemptId));
    if (!events.length) throw new Refusal('not_found', `There is no attempt ${attemptId}, or it has not started.`);
    const { run } = await this.store.load(caller.tenant, parseAttemptId(attemptId).runId);
    const original = originalOf(run, events);

    const originalVersion = run.versions[original.conversation.side]!;
    const version =
      draft || number
        ? await this.bus.ask(AgentCatalog.version, caller, { agentId: originalVersion.agentId, number })
        : originalVersion;
    const entries = await this.store.entries(caller.tenant, run.planId);
    refuseIfAny(historyProblems([entries[original.conversation.scenarioIndex]!], [version]));
    return {
      runId: await this.starter.begin(caller, await this.tariffs.withListPrices(defineFork(original, version, input))),
    };
  }
}
