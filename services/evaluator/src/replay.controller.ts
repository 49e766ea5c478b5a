import { Controller } from '@nestjs/common';
import { MessagePattern } from '@nestjs/microservices';
import { replayAttempt, replayRun, RunRecord } from '@greenroom/audit';
import { EventLog } from '@greenroom/backend';
import { Histories, type Answer, type Asked } from '@greenroom/contracts';

/** A replay computes each check again, so it runs in the service that computed them first. It writes nothing. */
@Controller()
export class ReplayController {
  constructor(private readonly log: EventLog) {}

  @MessagePattern(Histories.replayRun)
  async run({ caller, input }: Asked<typeof Histories.replayRun>): Answer<typeof Histories.replayRun> {
    return replayRun(await RunRecord.read(this.log, caller.tenant, input.runId, input.at));
  }

  @MessagePattern(Histories.replayAttempt)
  attempt({ caller, input }: Asked<typeof Histories.replayAttempt>): Answer<typeof Histories.replayAttempt> {
    return replayAttempt(this.log, caller.tenant, input.attemptId, input.at, input.state);
  }
}
