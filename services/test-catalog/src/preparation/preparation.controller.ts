import { Controller } from '@nestjs/common';
import { MessagePattern } from '@nestjs/microservices';
import {
  FaultError,
  Preparation,
  type Answer,
  type Asked,
  type Drafts,
  type PreparationOptions,
} from '@greenroom/contracts';
import {
  contentsOf,
  howToNameModel,
  sharedCriteriaOf,
  toolsOf,
  type Agent,
  type Models,
  type SavedWorld,
  type SuiteContents,
} from '@greenroom/definitions';
import { Refusal } from '@greenroom/errors';
import { ModelClients } from '@greenroom/models';
import { defaultModel, Settings } from '@greenroom/settings';
import { loadWorld, unknownScenario } from '@greenroom/suite-validation';
import { Concealer } from '../concealer.ts';
import { Validation } from '../validation.ts';
import { SuiteStore } from '../suite/suite-store.ts';
import { contentsIn } from '../suite/suite-state.ts';
import { draftScenarios } from './drafter.ts';
import { KnownValues } from './known-values.ts';

type Subject = SuiteContents & { agent: Agent; models: Models; world?: SavedWorld; revision?: number };

/** Has a model draft scenarios. It saves none of them. */
@Controller()
export class PreparationController {
  constructor(
    private readonly suites: SuiteStore,
    private readonly concealer: Concealer,
    private readonly validation: Validation,
    private readonly clients: ModelClients,
    private readonly settings: Settings,
  ) {}

  @MessagePattern(Preparation.forSuite)
  async forSuite({
    caller: { tenant },
    input,
  }: Asked<typeof Preparation.forSuite>): Answer<typeof Preparation.forSuite> {
    const subject = await this.suites.readWithAgent(tenant, input.suiteId, (state, { draft }) => ({
      ...contentsIn(state),
      agent: draft,
      models: state.description.value.models,
      world: state.description.value.world,
      revision: state.revision,
    }));
    return this.prepare(tenant, subject, input);
  }

  @MessagePattern(Preparation.forFile)
  async forFile({ caller: { tenant }, input }: Asked<typeof Preparation.forFile>): Answer<typeof Preparation.forFile> {
    const { suite } = input;
    const world = (await loadWorld(suite.world, tenant))?.saved;
    return this.prepare(tenant, { ...contentsOf(suite), agent: suite.agent, models: suite.models ?? {}, world }, input);
  }

  private async prepare(tenant: string, subject: Subject, options: PreparationOptions): Promise<Drafts> {
    const { agent, scenarios, criteria } = subject;
    const outdated = scenarios.find(({ id }) => id === options.update);
    if (options.update !== undefined && !outdated) {
      throw new Refusal(
        'invalid',
        unknownScenario(
          options.update,
          scenarios.map(({ id }) => id),
        ),
      );
    }
    if (options.generalise && !outdated?.script?.length)
      throw new Refusal('invalid', `The scenario \`${options.update}\` has no script to generalise.`);
    if (!agent.instructions && !toolsOf(agent).length && !options.transcript && !options.focus && !options.generalise) {
      throw new Refusal(
        'invalid',
        'There is nothing to draft from. Give the agent `instructions` or `tools`, or give a transcript or a focus.',
      );
    }

    const usage = { calls: 0, input: 0, output: 0 };
    try {
      const client = await this.concealer.temporarily(tenant, this.modelAmong(subject.models), (model) =>
        this.clients.forModel(tenant, model),
      );
      const drafted = await draftScenarios({
        agent,
        options,
        outdated,
        existing: scenarios,
        known: new KnownValues(toolsOf(agent), scenarios),
        shared: sharedCriteriaOf(criteria)(outdated?.id ?? ''),
        ask: async (question) => (await client.structured(question, { role: 'judge', meter: usage })).value,
        review: (decide) => this.validation.against(tenant, agent, decide, subject.world),
      });
      const drafts = drafted.scenarios.map((scenario) => ({ scenario, revision: outdated && subject.revision }));
      return { drafts, notes: drafted.notes, usage };
    } catch (error) {
      throw error instanceof FaultError ? new Refusal('unavailable', `No drafts were made. ${error.message}`) : error;
    }
  }

  private modelAmong({ judge, customer }: Models) {
    const model = judge ?? defaultModel(this.settings) ?? customer;
    if (model) return model;
    throw new Refusal('model_missing', `Drafting needs a judge model. ${howToNameModel('judge')}`);
  }
}
