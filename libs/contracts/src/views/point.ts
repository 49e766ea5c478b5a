import { Flag, Nested, Text, Whole } from '@greenroom/validation';
import { PageOf } from '../page.ts';
import { PointDefinition } from '../records/catalog.ts';

export class ComparisonPoint extends PointDefinition {
  @Text({ about: "Its place among the suite's points, from 1." })
  id!: string;

  @Text()
  savedAt!: string;

  @Text()
  savedBy!: string;
}

export class ComparisonPointPage extends PageOf(ComparisonPoint) {}

export class ScenarioDifference {
  @Text()
  id!: string;

  @Text()
  name!: string;

  @Text({
    optional: true,
    list: true,
    about: "For a changed scenario, the fields that differ. `guidance` is the suite's.",
  })
  fields?: string[];
}

/** How today's plan differs from a point's. Groups are labels, and do not count. */
export class PlanDifference {
  @Flag()
  differs!: boolean;

  @Nested(() => ScenarioDifference, { list: true })
  added!: ScenarioDifference[];

  @Nested(() => ScenarioDifference, { list: true })
  removed!: ScenarioDifference[];

  @Nested(() => ScenarioDifference, { list: true })
  changed!: ScenarioDifference[];

  @Whole()
  unchanged!: number;
}
