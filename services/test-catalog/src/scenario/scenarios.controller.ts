import { Controller } from '@nestjs/common';
import { MessagePattern } from '@nestjs/microservices';
import { Scenarios, type Answer, type Asked, type Caller, type InSuite } from '@greenroom/contracts';
import { SuiteStore } from '../suite/suite-store.ts';
import { Editor, type Decide } from '../suite/editor.ts';
import {
  addScenario,
  archiveScenario,
  duplicateScenario,
  editResponse,
  editScenario,
  restoreScenario,
} from './edit-scenario.ts';
import { responseExamples, scenarioPage, scenarioView } from './scenario-views.ts';

@Controller()
export class ScenariosController {
  constructor(
    private readonly suites: SuiteStore,
    private readonly editor: Editor,
  ) {}

  @MessagePattern(Scenarios.add)
  add({ caller, input }: Asked<typeof Scenarios.add>): Answer<typeof Scenarios.add> {
    return this.change(caller, input, (state, validator) => addScenario(state, input, validator));
  }

  @MessagePattern(Scenarios.edit)
  edit({ caller, input }: Asked<typeof Scenarios.edit>): Answer<typeof Scenarios.edit> {
    return this.change(caller, input, (state, validator) => editScenario(state, input.scenarioId, input, validator));
  }

  @MessagePattern(Scenarios.editResponse)
  editResponse({ caller, input }: Asked<typeof Scenarios.editResponse>): Answer<typeof Scenarios.editResponse> {
    return this.change(caller, input, (state, validator) => editResponse(state, input.scenarioId, input, validator));
  }

  @MessagePattern(Scenarios.duplicate)
  duplicate({ caller, input }: Asked<typeof Scenarios.duplicate>): Answer<typeof Scenarios.duplicate> {
    return this.change(caller, input, (state, validator) => duplicateScenario(state, input.scenarioId, validator));
  }

  @MessagePattern(Scenarios.archive)
  archive({ caller, input }: Asked<typeof Scenarios.archive>): Answer<typeof Scenarios.archive> {
    return this.change(caller, input, (state) => archiveScenario(state, input.scenarioId, input.revision));
  }

  @MessagePattern(Scenarios.restore)
  restore({ caller, input }: Asked<typeof Scenarios.restore>): Answer<typeof Scenarios.restore> {
    return this.change(caller, input, (state, validator) =>
      restoreScenario(state, input.scenarioId, input.revision, validator),
    );
  }

  @MessagePattern(Scenarios.get)
  get({ caller, input }: Asked<typeof Scenarios.get>): Answer<typeof Scenarios.get> {
    return this.suites.read(caller.tenant, input.suiteId, (state) => scenarioView(state, input.scenarioId));
  }

  @MessagePattern(Scenarios.list)
  list({ caller, input }: Asked<typeof Scenarios.list>): Answer<typeof Scenarios.list> {
    return this.suites.read(caller.tenant, input.suiteId, (state) => scenarioPage(state, input));
  }

  @MessagePattern(Scenarios.responseExamples)
  responseExamples({
    caller,
    input,
  }: Asked<typeof Scenarios.responseExamples>): Answer<typeof Scenarios.responseExamples> {
    return this.suites.readWithAgent(caller.tenant, input.suiteId, (state, { draft }) =>
      responseExamples(state, draft, input),
    );
  }

  /** Answers with the scenario that was saved, or else the one that was named. */
  private async change(caller: Caller, { suiteId, scenarioId }: InSuite<{ scenarioId?: string }>, decide: Decide) {
    const { state, events } = await this.editor.edit(caller, suiteId, decide);
    return scenarioView(state, events.find((event) => event.type === 'ScenarioSaved')?.data.scenario.id ?? scenarioId!);
  }
}
