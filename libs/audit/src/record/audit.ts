import {
  attemptId,
  attemptStream,
  evaluationStream,
  parseAttemptId,
  runStream,
  sharedTextStream,
  type AttemptEventType,
  type EvaluationEventType,
  type Run,
  type RunDefinition,
  type RunEventType,
  type StoredEvent,
} from '@greenroom/contracts';
import { MOST_PROBLEMS } from '@greenroom/errors';
import { evolveRunView, isConversationEvent, type RunView } from '@greenroom/history';
import { dayOf } from '@greenroom/queries';
import { hasOlderRules } from '@greenroom/scoring';
import { checkClaims, recheck, recheckOutcome } from './audit-attempt.ts';
import { Chains } from './chains.ts';
import { Damage } from './damage.ts';
import { Ledger } from './ledger.ts';
import { PlanAudit, type AuditedScenario } from './plan-audit.ts';
import { checkedText, FirstMentions } from './shared-texts.ts';
import { AuditedTexts } from './world-texts.ts';

export interface Audit {
  run: Run;
  definition: RunDefinition;
  /** How many evaluations were recomputed. */
  recomputed: number;
  /**
   * How many were made by older rules, so that only their outcomes were derived again, from their recorded verdicts.
   */
  notRecomputed: number;
  /** How many were of scenarios that have been erased, so that the same holds for them. */
  ofErased: number;
  /** Where the record does not follow from its own evidence: the first hundred places. */
  differences: string[];
}

/**
 * Checks a run's sealed events, given in the order of an export. It throws Damage unless they are whole and unchanged,
 * and checks every evaluation. It holds one attempt's events at a time.
 */
export async function audit(runId: string, events: AsyncIterator<StoredEvent>): Promise<Audit> {
  const chains = new Chains(events);
  const ledger = new Ledger();
  const differences: string[] = [];
  const note = (found: string[]) => differences.push(...found.slice(0, MOST_PROBLEMS - differences.length));

  let view: RunView | undefined;
  let started: StoredEvent<'RunStarted'> | undefined;
  for await (const event of chains.read<RunEventType>(runStream('', runId))) {
    if (event.type === 'RunStarted' && !started) started = event;
    else if (event.type === 'RunStarted' || !started) throw new Damage('The run does not start exactly once.');
    view = evolveRunView(view, event);
    checkPlace(runId, view.run, event);
    const miscount = ledger.take(event);
    if (miscount) note([miscount]);
  }
  if (!view || !started) throw new Damage(`The events of run ${runId} do not come first.`);

  const definition = started.data.run;
  const texts = new AuditedTexts(chains, { runId, suiteId: definition.suiteId });
  const planAudit = new PlanAudit(chains, definition, dayOf(started), texts);
  const plans = new Map<string, AuditedScenario[]>();
  for (const planId of ledger.planIds) plans.set(planId, await planAudit.read(planId));

  const counts = { recomputed: 0, notRecomputed: 0, ofErased: 0 };
  const mentions = new FirstMentions();
  for (const [id, claims] of ledger.claims) {
    const steps = await Array.fromAsync(chains.read<AttemptEventType>(attemptStream('', id)));
    const evaluations = await Array.fromAsync(chains.read<EvaluationEventType>(evaluationStream('', id)));
    const attempt = { id, steps, evaluations };
    note(checkClaims(attempt, claims));
    for (const textId of mentions.in([...steps, ...evaluations]))
      checkedText(textId, await Array.fromAsync(chains.read(sharedTextStream('', runId, textId))));
    await texts.readOfAttempt(steps);
    const conversation = steps.find((event) => event.type === 'AttemptStarted')?.data.conversation;
    const played = plans.get(definition.planId)![conversation?.scenarioIndex ?? -1];
    for (const { type, data } of evaluations) {
      if (type !== 'AttemptEvaluated') continue;
      const scenario = plans.get(data.planId)?.[data.scenarioIndex];
      if (!scenario || !played)
        throw new Damage(`Attempt ${id} was evaluated by a scenario that no plan of the run holds.`);
      if (scenario.isErased ?? played.isErased) {
        note(recheckOutcome(attempt, data));
        counts.ofErased++;
      } else {
        note(await recheck(attempt, data, { scenario, played, texts }));
        counts[hasOlderRules(data) ? 'notRecomputed' : 'recomputed']++;
      }
    }
  }
  await chains.end();
  return { run: view.run, definition, ...counts, differences };
}

/** A run may name only its own attempts. Otherwise opening its export could write to another run's streams. */
function checkPlace(runId: string, { total }: Run, event: StoredEvent<RunEventType>): void {
  if (!isConversationEvent(event)) return;
  const { data, version } = event;
  const { index } = data.conversation;
  const isOwn =
    !('attemptId' in data) || data.attemptId === attemptId(runId, index, parseAttemptId(data.attemptId).number);
  if (!isOwn || !Number.isInteger(index) || index < 0 || index >= total)
    throw new Damage(`Event ${version} of the run names a conversation that is not the run's.`);
}
