import { SharedCriterion } from '@greenroom/definitions';
import { Flag, Nested, Text } from '@greenroom/validation';
import type { Page } from '../page.ts';
import type { CriterionView } from '../views/suite.ts';
import { request } from './request.ts';
import { Edit, SearchQuery, type InSuite } from './suites.ts';

export const CONFIRM_CHECKS = {
  optional: true,
  about: 'Needed to change the wording of a criterion that has checks: it says that they still fit.',
};

export class NewCriterion {
  @Nested(() => SharedCriterion)
  criterion!: SharedCriterion;
}

export class CriterionEdit extends Edit {
  @Nested(() => SharedCriterion, {
    about: "Without `appliesTo`, it applies as before. With it, a scenario's own criterion becomes a shared one.",
  })
  criterion!: SharedCriterion;

  @Text({ optional: true, about: "For a scenario's own criterion, that scenario." })
  scenarioId?: string;

  @Flag(CONFIRM_CHECKS)
  confirmChecks?: boolean;
}

export class CriterionRemoval extends Edit {
  @Text({ optional: true, about: "For a scenario's own criterion, that scenario." })
  scenarioId?: string;
}

export class CriterionQuery extends SearchQuery {
  @Flag({
    optional: true,
    about: "True lists only shared criteria, false only scenarios' own. Default: both, shared first.",
  })
  shared?: boolean;
}

type OfCriterion<T> = InSuite<T> & { criterionId: string };

export const Criteria = {
  add: request<InSuite<NewCriterion>, CriterionView>('catalog.addCriterion'),
  edit: request<OfCriterion<CriterionEdit>, CriterionView>('catalog.editCriterion'),
  remove: request<OfCriterion<CriterionRemoval>, void>('catalog.removeCriterion'),
  list: request<InSuite<CriterionQuery>, Page<CriterionView>>('catalog.criteria'),
};
