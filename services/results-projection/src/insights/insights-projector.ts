import { Injectable } from '@nestjs/common';
import { DocumentStore, sortable } from '@greenroom/backend';
import type { Run, RunInsights } from '@greenroom/contracts';
import { KeyedMutex } from '@greenroom/service-kit';
import { INSIGHTS, SCENARIO_RESULTS, trendPrefix } from '../collections.ts';
import { conversationsByScenario, type Played } from '../conversations-of.ts';
import { RunProjector } from '../run-projector.ts';
import { standingOf } from '../standing.ts';
import { Digest } from './digest.ts';

const WRITES_AT_ONCE = 500;

/** Digests a run each time it finishes, and adds its scenarios' results to their trends. */
@Injectable()
export class InsightsProjector {
  private readonly mutex = new KeyedMutex();

  constructor(
    private readonly documents: DocumentStore,
    private readonly runs: RunProjector,
  ) {}

  /** A run that is still going is digested as it stands, and nothing is kept. */
  of(tenant: string, runId: string): Promise<RunInsights> {
    return this.mutex.run(`${tenant}/${runId}`, async () => {
      const run = await this.runs.catchUp(tenant, runId);
      const stored = await this.documents.get(tenant, INSIGHTS, runId);
      if (stored?.version === run.version) return stored.value;
      const value = await this.digest(tenant, run);
      if (run.status === 'finished')
        await this.documents.put(tenant, INSIGHTS, { key: runId, version: run.version, value });
      return value;
    });
  }

  private async digest(tenant: string, run: Run): Promise<RunInsights> {
    const hasTrend = run.status === 'finished' && run.kind === 'suite' && !run.signer;
    const digest = new Digest(run.repetitions);
    const unsaved: Played[] = [];
    const save = () => Promise.all(unsaved.splice(0).map((played) => this.addToTrend(tenant, run, played)));
    for await (const played of conversationsByScenario(this.documents, tenant, run.id)) {
      digest.add(played);
      if (hasTrend && unsaved.push(played) === WRITES_AT_ONCE) await save();
    }
    await save();
    return digest.insights();
  }

  private addToTrend(tenant: string, { id, suiteId, number, version, startedAt }: Run, played: Played) {
    const { counts, index } = standingOf(played);
    return this.documents.put(tenant, SCENARIO_RESULTS, {
      key: trendPrefix(suiteId, played[0].scenarioId) + sortable(number),
      version,
      value: { runId: id, runNumber: number, startedAt, counts, accuracy: counts.passed / played.length, index },
    });
  }
}
