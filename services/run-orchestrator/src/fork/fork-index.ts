import { Injectable } from '@nestjs/common';
import { DocumentStore, EventLog, listAll, type Collection } from '@greenroom/backend';
import { idOf, parseAttemptId, type Fork } from '@greenroom/contracts';
import { runStarts } from '@greenroom/queries';

/** Keyed `{the original run's id}/{the fork's id}`. */
const FORKS: Collection<{ runId?: string }> = 'forks';
/** The key that says that the forks of earlier releases have been added. */
const COMPLETE = 'complete';

/** Finds a run's forks without reading every later run. */
@Injectable()
export class ForkIndex {
  constructor(
    private readonly log: EventLog,
    private readonly documents: DocumentStore,
  ) {}

  /** Call it before the fork starts, so that no crash leaves one unlisted. */
  async add(tenant: string, runId: string, { attemptId }: Fork): Promise<void> {
    const key = `${parseAttemptId(attemptId).runId}/${runId}`;
    await this.documents.put(tenant, FORKS, { key, version: 1, value: { runId } });
  }

  async forksOf(tenant: string, originalId: string): Promise<string[]> {
    if (!(await this.documents.get(tenant, FORKS, COMPLETE))) await this.addAll(tenant);
    const pages = await Array.fromAsync(listAll(this.documents, tenant, FORKS, `${originalId}/`));
    return pages.flat().map(({ runId }) => runId!);
  }

  remove(tenant: string, runId: string): Promise<void> {
    return this.documents.remove(tenant, FORKS, { prefix: '', where: { runId } });
  }

  private async addAll(tenant: string): Promise<void> {
    for await (const event of runStarts(this.log, tenant)) {
      const { fork } = event.data.run;
      if (fork) await this.add(tenant, idOf(event), fork);
    }
    await this.documents.put(tenant, FORKS, { key: COMPLETE, version: 1, value: {} });
  }
}
