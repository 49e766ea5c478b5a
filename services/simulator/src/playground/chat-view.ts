import {
  idOf,
  type AttemptEventType,
  type Chat,
  type ChatOptions,
  type Step,
  type StoredEvent,
} from '@greenroom/contracts';
import type { Scenario } from '@greenroom/definitions';
import { recordedGaps, transcriptOf } from '@greenroom/history';

const NAME_LENGTH = 60;

function scenarioOf(transcript: Step[], { channel, context, toolResponses, state }: ChatOptions): Scenario | undefined {
  const script = transcript.filter(({ role }) => role === 'customer').map(({ text }) => text);
  const name = script[0]?.trim().replace(/\s+/g, ' ').slice(0, NAME_LENGTH).toWellFormed();
  return name ? { name, script, channels: channel && [channel], context, toolResponses, state } : undefined;
}

export function chatOf(events: [StoredEvent<'ChatOpened'>, ...StoredEvent[]]): Chat {
  const [opened, ...later] = events;
  const transcript = transcriptOf(later as StoredEvent<AttemptEventType>[]);
  const ended = later.find((event) => event.type === 'ChatEnded');
  return {
    id: idOf(opened),
    usage: {},
    transcript,
    gaps: recordedGaps(later),
    ...ended?.data,
    scenario: scenarioOf(transcript, opened.data.options),
  };
}
