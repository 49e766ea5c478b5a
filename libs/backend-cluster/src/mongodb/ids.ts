import { endOfPrefix, sortable } from '@greenroom/backend';
import type { Stream } from '@greenroom/contracts';

// An `_id` is its parts joined by the lowest character, so that ids sort as their parts do and need no other index.
const SEPARATOR = '\0';

export const joinId = (...parts: string[]): string => parts.join(SEPARATOR);

export const startingWith = (prefix: string) => ({ $gte: prefix, $lt: endOfPrefix(prefix) });

/** The id of the chunk that begins at this version. Its uniqueness is what makes a concurrent append fail. */
export const chunkId = ({ tenant, stream }: Stream, first: number): string => joinId(tenant, stream, sortable(first));

export const firstVersionOf = (id: string): number => Number(id.slice(id.lastIndexOf(SEPARATOR) + 1));

/** Sorts after all of a tenant's ids, and before the next tenant's. */
export const afterTenant = (tenant: string): string => `${tenant}\u0001`;

export const FIRST_CHUNK_ID = new RegExp(`\\x00${sortable(1)}$`);

export function streamOfChunk(id: string): Stream {
  const tenantEnd = id.indexOf(SEPARATOR);
  return { tenant: id.slice(0, tenantEnd), stream: id.slice(tenantEnd + 1, id.lastIndexOf(SEPARATOR)) };
}
