import type { Schemas } from '@greenroom/sdk';
import { capitalised, joined, sideName, versionName } from '@greenroom/wording';
import type { Conversation, Run } from '../api/runs.ts';

export const REMEDIES: Record<Schemas['Analysis']['remedy'], string> = {
  instructions: 'Change the instructions',
  routing: 'Change the routing',
  knowledge: 'Add missing knowledge',
  tools: 'Change the tools',
  test: 'Change the test',
};

type Key = Pick<Conversation, 'style' | 'channel' | 'repetition' | 'side'>;

/** What sets a conversation apart from the others of its scenario. */
export const variantOf = ({ style, channel, repetition, side }: Key, run: Pick<Run, 'repetitions' | 'versions'>) =>
  joined(
    capitalised(style),
    channel === 'voice' ? 'voice (dialogue only)' : channel,
    (run.repetitions > 1 || repetition > 1) && `repetition ${repetition}`,
    run.versions.length > 1 && `${sideName(side)} (${versionName(run.versions[side]?.number)})`,
  );
