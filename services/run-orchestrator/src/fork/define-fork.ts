import { isDeepStrictEqual } from 'node:util';
import { isService } from '@greenroom/connectors';
import {
  idOf,
  type AgentVersion,
  type AttemptEventType,
  type ConversationKey,
  type ForkOptions,
  type RunDefinition,
  type StoredEvent,
} from '@greenroom/contracts';
import type { Agent } from '@greenroom/definitions';
import { Refusal } from '@greenroom/errors';

/** An attempt that has ended, and the run that it belongs to. */
export interface Original {
  run: RunDefinition;
  attemptId: string;
  conversation: ConversationKey;
  turns: number;
}

export function originalOf(run: RunDefinition, events: StoredEvent<AttemptEventType>[]): Original {
  const [first] = events;
  if (first?.type !== 'AttemptStarted' || !events.some(({ type }) => type === 'ConversationEnded'))
    throw new Refusal('conflict', 'Only an attempt that has ended can be forked.');
  const turns = events.filter(({ type }) => type === 'CustomerSpoke').length;
  return { run, attemptId: idOf(first), conversation: first.data.conversation, turns };
}

/**
 * A service keeps its own session, and cannot be given a history that it never saw. A model can, if it reads the same
 * kind of messages; a hosted agent's history also names its specialists, which another version may lack.
 */
const canInherit = (now: Agent, then: Agent): boolean =>
  !isService(now) && now.type === then.type && (now.type !== 'hosted' || isDeepStrictEqual(now, then));

/** A run of one conversation, on the original's plan and models. */
export function defineFork(
  { run, attemptId, conversation, turns }: Original,
  version: AgentVersion,
  { turn = 1, message, recorded = false }: ForkOptions,
): Omit<RunDefinition, 'number'> {
  if (turn > Math.max(turns, 1))
    throw new Refusal('invalid', `The attempt has no turn ${turn}: the customer spoke ${turns} times.`);
  const { suiteId, suiteName, planId, plan, models, sandbox, versions } = run;
  const copiesEarlierTurns = turn > 1 && canInherit(version.agent, versions[conversation.side]!.agent);
  return {
    kind: 'fork',
    fork: { attemptId, turn, message, recorded, copiesEarlierTurns },
    only: { ...conversation, index: 0, repetition: 1, side: 0 },
    suiteId,
    suiteName,
    planId,
    plan,
    versions: [version],
    models,
    styles: [conversation.style],
    repetitions: 1,
    concurrency: 1,
    total: 1,
    labels: {},
    day: run.day,
    sandbox,
  };
}
