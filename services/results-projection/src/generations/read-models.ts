import {
  listAll,
  listPage,
  sortable,
  type Collection,
  type DocumentQuery,
  type DocumentStore,
  type Removal,
  type StoredDocument,
} from '@greenroom/backend';
import { OPERATOR_TENANT, type Page, type PageQuery, type Run } from '@greenroom/contracts';
import { ALL_RUNS } from '@greenroom/tenants';
import { overviewOf, READ_MODELS } from '../collections.ts';

/** Holds every generation but the first, under keys of the form `generation/collection/key`. */
const LATER_GENERATIONS = 'read-models';

/**
 * One generation of one tenant's read models. Keys and cursors are the same in every generation, so a client can page
 * through a listing across a rebuild.
 */
export class ReadModels {
  constructor(
    private readonly documents: DocumentStore,
    readonly tenant: string,
    readonly generation: number,
    /** The generation that a rebuild is filling. Whatever is folded into this one must be folded into that too. */
    readonly next?: ReadModels,
  ) {}

  /** This generation, and the next if there is one. */
  get withNext(): ReadModels[] {
    return this.next ? [this, this.next] : [this];
  }

  /** Names a run in this generation, for locks and batches. */
  keyOf(runId: string): string {
    return `${this.tenant}/${this.generation}/${runId}`;
  }

  async get<T>(collection: Collection<T>, key: string): Promise<StoredDocument<T> | undefined> {
    const [name, base] = this.locate(collection);
    const found = await this.documents.get(this.tenant, name, base + key);
    return found && { ...found, key };
  }

  async list<T>(collection: Collection<T>, query: DocumentQuery<T>): Promise<StoredDocument<T>[]> {
    const [name, base] = this.locate(collection);
    const { prefix = '', after } = query;
    const range = { prefix: base + prefix, after: after && base + after };
    const found = await this.documents.list(this.tenant, name, { ...query, ...range });
    return found.map((document) => ({ ...document, key: document.key.slice(base.length) }));
  }

  async page<T>(
    collection: Collection<T>,
    { cursor, limit }: PageQuery,
    query: Omit<DocumentQuery<T>, 'after' | 'limit'>,
  ): Promise<Page<T>> {
    const [name, base] = this.locate(collection);
    const [page, prefix] = [{ cursor: cursor && base + cursor, limit }, base + (query.prefix ?? '')];
    const { items, next } = await listPage(this.documents, this.tenant, name, page, { ...query, prefix });
    return { items, next: next?.slice(base.length) };
  }

  /** Every document whose key has the prefix, a page at a time. */
  all<T>(collection: Collection<T>, prefix: string): AsyncGenerator<T[]> {
    const [name, base] = this.locate(collection);
    return listAll(this.documents, this.tenant, name, base + prefix);
  }

  async put<T>(collection: Collection<T>, document: StoredDocument<T>): Promise<void> {
    const [name, base] = this.locate(collection);
    await this.documents.put(this.tenant, name, { ...document, key: base + document.key });
  }

  remove<T>(collection: Collection<T>, which: Removal<T>): Promise<void> {
    const [name, base] = this.locate(collection);
    const located = 'key' in which ? { key: base + which.key } : { ...which, prefix: base + which.prefix };
    return this.documents.remove(this.tenant, name, located);
  }

  /** The operator's listing spans tenants, so all generations share it. The run's version guards the write. */
  async putOverview(run: Run, lastProgressAt: string): Promise<void> {
    const value = overviewOf(this.tenant, run, lastProgressAt);
    await this.documents.put(OPERATOR_TENANT, ALL_RUNS, { key: run.id, version: run.version, value });
  }

  /** A run that was opened from an export may have the id of another tenant's. */
  removeOverview(runId: string): Promise<void> {
    return this.documents.remove(OPERATOR_TENANT, ALL_RUNS, { prefix: runId, where: { tenantId: this.tenant } });
  }

  /** Finds earlier generations by their keys, so it also removes what a crashed process left behind. */
  async dropEarlierGenerations(): Promise<void> {
    const { documents, tenant, generation } = this;
    if (generation === 0) return;
    await Promise.all(READ_MODELS.map((collection) => documents.remove(tenant, collection, { prefix: '' })));
    for (;;) {
      const [first] = await documents.list(tenant, LATER_GENERATIONS, { limit: 1 });
      const oldest = first ? Number.parseInt(first.key, 10) : generation;
      if (oldest >= generation) return;
      await documents.remove(tenant, LATER_GENERATIONS, { prefix: `${sortable(oldest)}/` });
    }
  }

  /** The stored collection and key prefix. Generation 0 is where releases without generations kept their documents. */
  private locate<T>(collection: Collection<T>): [Collection<T>, string] {
    if (this.generation === 0) return [collection, ''];
    return [LATER_GENERATIONS, `${sortable(this.generation)}/${collection}/`];
  }
}
