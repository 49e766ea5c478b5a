import { Scenario, Suite } from '@greenroom/definitions';
import { broken, type Problem } from '@greenroom/errors';
import { Flag, Nested, Text, Whole } from '@greenroom/validation';
import { Tokens } from '../records/usage.ts';
import { request } from './request.ts';
import type { InSuite } from './suites.ts';

export class PreparationOptions {
  @Whole({ optional: true, min: 1, max: 20, about: 'New scenarios to draft. Default: 5, or 1 from a transcript.' })
  count?: number;

  @Text({ optional: true, maxLength: 10_000, about: 'What to cover or change, in plain words.' })
  focus?: string;

  @Text({
    optional: true,
    filled: true,
    maxLength: 200_000,
    about: 'A real conversation to draft from, in any text form.',
  })
  transcript?: string;

  @Text({
    optional: true,
    about: "A scenario's id. It is brought up to date with the agent, and no new one is drafted.",
  })
  update?: string;

  @Flag({
    optional: true,
    about: "With `update`: a customer's brief replaces the scenario's script. Its responses and criteria stay.",
  })
  generalise?: boolean;

  static check({ generalise, update }: PreparationOptions): Problem[] {
    return broken([generalise && update === undefined, 'incomplete', 'generalise', 'Name the scenario as `update`.']);
  }
}

export class FilePreparation extends PreparationOptions {
  @Nested(() => Suite)
  suite!: Suite;
}

export class Draft {
  @Nested(() => Scenario)
  scenario!: Scenario;

  @Whole({ optional: true, about: 'For an update of a stored scenario, the revision to send when you accept it.' })
  revision?: number;
}

/** Nothing is saved. Accept a draft by adding it as a scenario, or editing the one that it updates. */
export class Drafts {
  @Nested(() => Draft, { list: true })
  drafts!: Draft[];

  @Text({ list: true, about: 'Why drafts were left out, and what to check in the others.' })
  notes!: string[];

  @Nested(() => Tokens)
  usage!: Tokens;
}

export const Preparation = {
  forSuite: request<InSuite<PreparationOptions>, Drafts>('catalog.prepareSuite'),
  forFile: request<FilePreparation, Drafts>('catalog.prepareFile'),
};
