import { Injectable } from '@nestjs/common';
import { suiteStream, type Caller } from '@greenroom/contracts';
import { Refusal } from '@greenroom/errors';
import type { SuiteValidator } from '@greenroom/suite-validation';
import { Reviews } from '../reviews.ts';
import { Store } from '../store.ts';
import { existingSuite, type SuiteEvent, type SuiteState } from './suite-state.ts';

export type Decide = (state: SuiteState, validator: SuiteValidator) => SuiteEvent[];

/** Carries out edits of a suite's scenarios, criteria and groups. */
@Injectable()
export class Editor {
  constructor(
    private readonly store: Store,
    private readonly reviews: Reviews,
  ) {}

  /** Returns the state after the edit. Take what you need from it at once. */
  edit(caller: Caller, suiteId: string, decide: Decide) {
    return this.store.suites.execute(suiteStream(caller.tenant, suiteId), caller, async (state) => {
      const { name, agentId, archived } = existingSuite(state, suiteId).description.value;
      if (archived) throw new Refusal('archived', `\`${name}\` is archived. Restore it first.`);
      const { draft } = await this.store.agent(caller.tenant, agentId);
      return this.reviews.against(caller.tenant, draft, (validator) => decide(state, validator));
    });
  }
}
