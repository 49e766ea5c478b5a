import { Controller } from '@nestjs/common';
import { MessagePattern } from '@nestjs/microservices';
import { Criteria, type Answer, type Asked } from '@greenroom/contracts';
import { SuiteStore } from '../suite/suite-store.ts';
import { Editor } from '../suite/editor.ts';
import type { SuiteEvent } from '../suite/suite-state.ts';
import { addCriterion, editCriterion, removeCriterion } from './edit-criterion.ts';
import { library, ownViews, sharedView } from './library.ts';

const sharedIdIn = (events: SuiteEvent[]) => events.find((event) => event.type === 'CriterionSaved')?.data.criterion.id;

@Controller()
export class CriteriaController {
  constructor(
    private readonly suites: SuiteStore,
    private readonly editor: Editor,
  ) {}

  @MessagePattern(Criteria.add)
  async add({ caller, input }: Asked<typeof Criteria.add>): Answer<typeof Criteria.add> {
    const { state, events } = await this.editor.edit(caller, input.suiteId, (held, validator) =>
      addCriterion(held, input.criterion, validator),
    );
    return sharedView(state, state.criteria.get(sharedIdIn(events)!)!);
  }

  @MessagePattern(Criteria.edit)
  async edit({ caller, input }: Asked<typeof Criteria.edit>): Answer<typeof Criteria.edit> {
    const { suiteId, criterionId, scenarioId, criterion } = input;
    const { state, events } = await this.editor.edit(caller, suiteId, (held, validator) =>
      editCriterion(held, criterionId, input, validator),
    );
    return scenarioId === undefined || criterion.appliesTo
      ? sharedView(state, state.criteria.get(sharedIdIn(events) ?? criterionId)!)
      : ownViews(state.scenarios.get(scenarioId)!).find(({ id }) => id === criterionId)!;
  }

  @MessagePattern(Criteria.remove)
  async remove({ caller, input }: Asked<typeof Criteria.remove>): Answer<typeof Criteria.remove> {
    await this.editor.edit(caller, input.suiteId, (state) => removeCriterion(state, input.criterionId, input));
  }

  @MessagePattern(Criteria.list)
  list({ caller, input }: Asked<typeof Criteria.list>): Answer<typeof Criteria.list> {
    return this.suites.read(caller.tenant, input.suiteId, (state) => library(state, input));
  }
}
