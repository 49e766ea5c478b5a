import { LRUCache } from 'lru-cache';
import { runIdOf, type Stream } from '@greenroom/contracts';

/** Recently erased tenants and runs. This process may still have work in flight for them, or cached state. */
export class Erased {
  private scopes?: LRUCache<string, true>;

  /** Rises with each erasure of a scenario, suite or agent, after which no cached plan may be used. */
  contentCount = 0;

  add({ tenant, runId = '' }: { tenant: string; runId?: string }): void {
    (this.scopes ??= new LRUCache({ max: 100_000 })).set(`${tenant}/${runId}`, true);
  }

  has(stream: Stream): boolean {
    const { scopes } = this;
    return scopes ? scopes.has(`${stream.tenant}/`) || scopes.has(`${stream.tenant}/${runIdOf(stream)}`) : false;
  }
}
