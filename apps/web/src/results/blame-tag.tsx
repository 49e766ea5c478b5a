import type { Schemas } from '@greenroom/sdk';
import { blameOf, capitalised } from '@greenroom/wording';
import { Tag } from '../ui/status.tsx';

/** Shown beside an outcome when the analysis of a failure blames something other than the agent. */
export function BlameTag({ analysis }: { analysis?: Schemas['Analysis'] }) {
  const blame = blameOf(analysis);
  return blame && <Tag tone="running">{capitalised(blame)}</Tag>;
}
