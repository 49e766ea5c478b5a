import { Injectable } from '@nestjs/common';
import type { Caller } from '@greenroom/contracts';
import { Refusal } from '@greenroom/errors';
import type { SuiteValidator } from '@greenroom/suite-validation';
import { Validation } from '../validation.ts';
import { AgentStore } from '../agent/agent-store.ts';
import { SuiteStore } from './suite-store.ts';
import { existingSuite, type SuiteEvent, type SuiteState } from './suite-state.ts';

export type Decide = (state: SuiteState, validator: SuiteValidator) => SuiteEvent[];

/** Carries out edits of a suite's scenarios, criteria and groups. */
@Injectable()
export class Editor {
  constructor(
    private readonly suites: SuiteStore,
    private readonly agents: AgentStore,
    private readonly validation: Validation,
  ) {}

  /** Returns the state after the edit. Take what you need from it at once. */
  edit(caller: Caller, suiteId: string, decide: Decide) {
    return this.suites.change(caller, suiteId, async (state) => {
      const { name, agentId, archived, world } = existingSuite(state, suiteId).description.value;
      if (archived) throw new Refusal('archived', `\`${name}\` is archived. Restore it first.`);
      const { draft } = await this.agents.get(caller.tenant, agentId);
      return this.validation.against(caller.tenant, draft, (validator) => decide(state, validator), world);
    });
  }
}
