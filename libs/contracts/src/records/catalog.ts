import { Nested, Text, Whole } from '@greenroom/validation';
import { AgentVersion, Head } from './run.ts';

/** An agent version and a plan, kept for comparing later versions with. It never changes. */
export class PointDefinition {
  @Text()
  name!: string;

  @Text()
  planId!: string;

  @Nested(() => Head)
  plan!: Head;

  @Whole()
  scenarioCount!: number;

  @Nested(() => AgentVersion)
  version!: AgentVersion;
}
