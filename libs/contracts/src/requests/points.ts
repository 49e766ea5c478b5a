import { Name, Whole } from '@greenroom/validation';
import type { Page, PageQuery } from '../page.ts';
import type { ComparisonPoint, PlanDifference } from '../views/point.ts';
import type { FrozenPlan, PlanPreview, PlanRequest } from './catalog.ts';
import { AgentRevision } from './catalog.ts';
import { request } from './request.ts';
import type { InSuite } from './suites.ts';

export class NewPoint {
  @Name()
  name!: string;

  @Whole({ optional: true, min: 1, about: 'A published version of the agent. Default: its draft, as it is now.' })
  version?: number;

  @Whole({ optional: true, min: 1, about: 'Save the suite as of this revision. Default: the latest.' })
  revision?: number;

  @AgentRevision()
  agentRevision?: number;
}

type OfPoint = InSuite<{ pointId: string }>;
type AgainstPoint = OfPoint & PlanRequest;

export const Points = {
  save: request<InSuite<NewPoint>, ComparisonPoint>('catalog.savePoint'),
  get: request<OfPoint, ComparisonPoint>('catalog.point'),
  /** Newest first. */
  list: request<InSuite<PageQuery>, Page<ComparisonPoint>>('catalog.points'),
  difference: request<OfPoint, PlanDifference>('catalog.pointDifference'),
  /**
   * The point's plan, or a selection from it, with today's models and the candidate as `version` (default: the draft).
   * `point.version` is the baseline.
   */
  comparison: request<AgainstPoint, FrozenPlan & { point: ComparisonPoint }>('catalog.comparisonPlan'),
  /** The same in outline, for an estimate. */
  preview: request<AgainstPoint, PlanPreview & { point: ComparisonPoint }>('catalog.comparisonPreview'),
};
