import { LRUCache } from 'lru-cache';
import { runIdOf, type Stream } from '@greenroom/contracts';

/** The tenants and runs that were erased lately: those of which this process may still hold work or a cached state. */
export class Erased {
  private scopes?: LRUCache<string, true>;

  add({ tenant, runId = '' }: { tenant: string; runId?: string }): void {
    (this.scopes ??= new LRUCache({ max: 100_000 })).set(`${tenant}/${runId}`, true);
  }

  has(stream: Stream): boolean {
    const { scopes } = this;
    return scopes ? scopes.has(`${stream.tenant}/`) || scopes.has(`${stream.tenant}/${runIdOf(stream)}`) : false;
  }
}
