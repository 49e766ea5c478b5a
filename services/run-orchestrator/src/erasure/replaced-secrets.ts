import { Injectable } from '@nestjs/common';
import { Bus, DocumentStore, EventLog, listAll, type Collection } from '@greenroom/backend';
import { Catalog, idOf, runStream, type Caller, type StoredEvent } from '@greenroom/contracts';
import { isGeneratedName, secretNamesIn, Secrets } from '@greenroom/secrets';
import { runStarts } from '@greenroom/queries';

/** Time for an open chat to end, and for a pulled file or an earlier revision to be used once more. */
const GRACE_MS = 30 * 86_400_000;

/** What the last sweep found: a run that needs the secret, or since when nothing has. It saves searching the runs again. */
interface Finding {
  name: string;
  runId?: string;
  unusedSince?: number;
}

const FINDINGS: Collection<Finding> = 'replaced-secrets';

/** Removes the keys that were taken out of agents and models, once nothing can use them. */
@Injectable()
export class ReplacedSecrets {
  constructor(
    private readonly log: EventLog,
    private readonly documents: DocumentStore,
    private readonly secrets: Secrets,
    private readonly bus: Bus,
  ) {}

  async sweep(caller: Caller): Promise<void> {
    const { tenant } = caller;
    const generated = (await Array.fromAsync(this.secrets.all(tenant))).filter(({ name }) => isGeneratedName(name));
    const inUse = new Set(generated.length ? await this.bus.ask(Catalog.secretsInUse, caller, {}) : []);
    const replaced = generated.filter(({ name }) => !inUse.has(name));
    const names = new Set(replaced.map(({ name }) => name));

    const standing = new Map<string, Finding>();
    for (const finding of (await Array.fromAsync(listAll(this.documents, tenant, FINDINGS))).flat()) {
      const { name, runId } = finding;
      if (names.has(name) && (!runId || (await this.log.last(runStream(tenant, runId))))) standing.set(name, finding);
      else await this.documents.remove(tenant, FINDINGS, { key: name });
    }
    const isDue = (name: string) => Date.now() - (standing.get(name)?.unusedSince ?? Infinity) >= GRACE_MS;

    // Those that are due are looked for again, since a run of an earlier revision may have taken one meanwhile.
    const sought = [...names].filter((name) => !standing.has(name) || isDue(name));
    const runs = await this.runsNeeding(tenant, sought);
    for (const name of sought) {
      const runId = runs.get(name);
      if (!runId && isDue(name)) {
        await Promise.all(replaced.filter((secret) => secret.name === name).map(({ remove }) => remove()));
        await this.documents.remove(tenant, FINDINGS, { key: name });
      } else {
        const finding = runId ? { name, runId } : { name, unusedSince: Date.now() };
        await this.documents.update(tenant, FINDINGS, name, () => finding);
      }
    }
  }

  /** For each secret, a run whose retry, rescore or fork would use it. */
  private async runsNeeding(tenant: string, names: string[]): Promise<Map<string, string>> {
    const missing = new Set(names);
    const found = new Map<string, string>();
    if (!missing.size) return found;
    for await (const event of this.eventsWithKeys(tenant)) {
      for (const name of secretNamesIn(event.data)) if (missing.delete(name)) found.set(name, idOf(event));
      if (!missing.size) break;
    }
    return found;
  }

  /** The runs' first events come first, since they nearly always settle it. A rescore may bring another judge. */
  private async *eventsWithKeys(tenant: string): AsyncGenerator<StoredEvent> {
    yield* runStarts(this.log, tenant);
    for await (const run of this.log.allStreams(tenant, 'run/')) {
      for await (const page of this.log.pages(run, 1)) yield* page.filter(({ type }) => type !== 'AttemptSettled');
    }
  }
}
