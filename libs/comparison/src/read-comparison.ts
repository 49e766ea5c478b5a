// A comparison, worked out from the log. The orchestrator decides by it and the API shows it, so the two always agree.
import type { EventLog } from '@greenroom/backend';
import type { Comparison, ComparisonQuery, Replay } from '@greenroom/contracts';
import { Refusal } from '@greenroom/errors';
import { readConversationReport } from '@greenroom/queries';
import type { Design } from '@greenroom/statistics';
import { compare, type Compared } from './compare.ts';
import { causeOf, explanationOf, firstVerdictOf } from './counted-attempt.ts';
import { readOutlines, readResults, readSide, type Extent, type RunResults } from './read-side.ts';

const MAX_EXPLAINED = 50;
const SAME_AGENT_NOTICE =
  'Both sides have the same agent definition, so a change in the code behind its address cannot show here. Compare with an earlier run instead.';

/** A comparison as the API shows it: with what the candidate failed in its first few scenarios. */
export async function readComparison(
  log: EventLog,
  tenant: string,
  runId: string,
  query: ComparisonQuery & Pick<Extent, 'version'> = {},
): Promise<Comparison> {
  const results = await existing(log, tenant, runId, query);
  const { comparison, newFailures } = await compareRun(log, tenant, results, query);
  const unclear = comparison.scenarios.filter(({ change }) => change !== 'fixed' && change !== 'unchanged');
  const explanations = unclear.slice(0, MAX_EXPLAINED).map(async (scenario) => {
    const conversation = results.conversations.get(scenario.candidate.index)!;
    const { attemptId } = firstVerdictOf(conversation, results.ignored);
    const { attempts } = await readConversationReport(log, tenant, conversation);
    const counted = attempts.find(({ id }) => id === attemptId);
    if (counted) Object.assign(scenario, explanationOf(counted, newFailures.get(scenario.scenarioId)));
    if (scenario.change === 'unresolved' && !scenario.notApplicable) scenario.cause = causeOf(counted);
  });
  await Promise.all(explanations);
  return comparison;
}

/** Where a comparison stands once the pending events, which finish it, are stored, and what it would play next. */
export async function readStanding(
  log: EventLog,
  tenant: string,
  runId: string,
  extent: Extent,
): Promise<{ comparison: Comparison; replays: Replay[] }> {
  const results = await existing(log, tenant, runId, extent);
  return compareRun(log, tenant, results, {});
}

async function existing(log: EventLog, tenant: string, runId: string, extent?: Extent): Promise<RunResults> {
  const results = await readResults(log, tenant, runId, extent);
  if (!results) throw new Refusal('not_found', `There is no run ${runId}.`);
  return results;
}

async function compareRun(
  log: EventLog,
  tenant: string,
  results: RunResults,
  { baselineRunId, allowUnresolved = results.definition.allowUnresolved }: ComparisonQuery,
): Promise<Compared> {
  const { run, definition } = results;
  if (!baselineRunId && run.kind !== 'comparison')
    throw new Refusal('invalid', `Run ${run.id} checked one version. Name a baseline run to compare it with.`);
  if (baselineRunId === run.id) throw new Refusal('invalid', `Run ${run.id} cannot be its own baseline.`);

  const own = run.baseline;
  let earlier: RunResults | undefined = results;
  if (baselineRunId) earlier = await existing(log, tenant, baselineRunId);
  else if (own?.runId) earlier = await readResults(log, tenant, own.runId, { version: own.version });
  if (!earlier) return withoutBaseline(results);

  const isOneRun = earlier === results;
  const { total, mostConversations = total } = definition;
  // Replays were chosen by how they compared with the run's own baseline, so they say nothing fair about another.
  const hasReplays = mostConversations > total && (isOneRun || earlier.run.id === own?.runId);
  const design: Design = {
    replays: hasReplays ? (isOneRun ? 'both' : 'candidate') : 'none',
    repetitions: run.repetitions,
    room: mostConversations - run.total,
  };
  const outlines = await readOutlines(log, tenant, run);
  const earlierOutlines = isOneRun ? outlines : await readOutlines(log, tenant, earlier.run);
  const [baseline, candidate] = await Promise.all([
    readSide(log, tenant, earlier, {
      side: isOneRun ? 0 : earlier.run.versions.length - 1,
      outlines: earlierOutlines,
      withReplays: isOneRun,
    }),
    readSide(log, tenant, results, { side: run.versions.length - 1, outlines, withReplays: hasReplays }),
  ]);
  const compared = await compare(baseline, candidate, design, allowUnresolved);
  if (isOneRun && new Set(definition.versions.map(({ agent }) => JSON.stringify(agent))).size === 1)
    compared.comparison.notices.push(SAME_AGENT_NOTICE);
  return compared;
}

/** The recorded verdict stands. Nothing can be decided anew, so later work leaves it regressed or inconclusive. */
function withoutBaseline({ run, lastFinish }: RunResults): Compared {
  const recorded = run.verdict || lastFinish?.verdict === 'regressed' ? lastFinish : undefined;
  const baselineId = run.baseline!.runId!;
  const version = run.versions[0]!;
  const comparison: Comparison = {
    verdict: recorded?.verdict ?? 'inconclusive',
    outcome: recorded?.outcome ?? 'unresolved',
    finished: run.status === 'finished',
    baseline: {
      runId: baselineId,
      version: { agentId: version.agentId, name: run.baseline!.name },
      counts: { passed: 0, failed: 0, unresolved: 0 },
    },
    candidate: { runId: run.id, version, counts: run.counts },
    replayed: 0,
    scenarios: [],
    leftOut: { added: [], removed: [], changed: [] },
    unproven: [],
    notices: [`The baseline, run ${baselineId}, is not here, so the scenarios cannot be compared. Open its export.`],
  };
  return { comparison, replays: [], newFailures: new Map() };
}
