// Reads what the operator has defined for tenants. Each definition is the last event of its stream.
import type { EventLog } from '@greenroom/backend';
import { connectionStream, criteriaLibraryStream, idOf, type StoredEvent, type Stream } from '@greenroom/contracts';
import { isFor, type Connection, type CriteriaLibrary, type ForTenants } from '@greenroom/definitions';
import { Refusal } from '@greenroom/errors';

export interface Defined<T> {
  name: string;
  /** It rises with each change. */
  revision: number;
  value: T;
}

class Definitions<T extends ForTenants> {
  constructor(
    private readonly noun: string,
    readonly streamOf: (name: string) => Stream,
    private readonly valueIn: (event: StoredEvent) => T | undefined,
  ) {}

  async find(log: EventLog, name: string): Promise<Defined<T> | undefined> {
    const last = await log.last(this.streamOf(name));
    const value = last && this.valueIn(last);
    return value && { name, revision: last.version, value };
  }

  async get(log: EventLog, name: string): Promise<Defined<T>> {
    const found = await this.find(log, name);
    if (!found) throw new Refusal('not_found', `There is no such ${this.noun}.`);
    return found;
  }

  /** In the order of their names. With a tenant, only those that are for it. */
  async list(log: EventLog, tenant?: string): Promise<Defined<T>[]> {
    const all = this.streamOf('');
    const streams = await Array.fromAsync(log.allStreams(all.tenant, all.stream));
    const found = await Promise.all(streams.map((stream) => this.find(log, idOf(stream))));
    return found.flatMap((one) => (one && (tenant === undefined || isFor(one.value, tenant)) ? one : []));
  }
}

export const CONNECTIONS = new Definitions<Connection>('connection', connectionStream, (event) =>
  event.type === 'ConnectionSaved' ? event.data.connection : undefined,
);

export const CRITERIA_LIBRARIES = new Definitions<CriteriaLibrary>('library', criteriaLibraryStream, (event) =>
  event.type === 'CriteriaLibrarySaved' ? event.data.library : undefined,
);
