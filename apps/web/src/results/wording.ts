import type { Schemas } from '@greenroom/sdk';
import type { Attempt, Conversation, Run } from '../api/runs.ts';
import { capitalised, joined, versionName } from '../ui/format.ts';

export const CAUSES: Record<Schemas['Analysis']['cause'], string> = {
  agent: 'the agent',
  customer: 'the simulated customer',
  setup: 'the test set-up',
};

export const REMEDIES: Record<Schemas['Analysis']['remedy'], string> = {
  instructions: 'Change the instructions',
  routing: 'Change the routing',
  knowledge: 'Add missing knowledge',
  tools: 'Change the tools',
  test: 'Change the test',
};

export const ENDINGS: Record<NonNullable<Attempt['endReason']>, string> = {
  customer_done: 'The customer was done',
  customer_gave_up: 'The customer gave up',
  script_ended: 'The script ended',
  agent_ended: 'The agent ended the conversation',
  takeover: 'A person took over',
  max_turns: 'Timed out: no turns were left',
  repetition: 'Both sides only repeated themselves',
  interrupted: 'The conversation was interrupted',
};

type Key = Pick<Conversation, 'style' | 'channel' | 'repetition' | 'side'>;

/** What tells a conversation from the others of its scenario. */
export const variantOf = ({ style, channel, repetition, side }: Key, run: Pick<Run, 'repetitions' | 'versions'>) =>
  joined(
    capitalised(style),
    channel === 'voice' ? 'voice (dialogue only)' : channel,
    run.repetitions > 1 && `repetition ${repetition}`,
    run.versions.length > 1 && `${side ? 'after' : 'before'} (${versionName(run.versions[side]?.number)})`,
  );
