import { consumersOf, type StoredEvent, type Subscriptions } from '@greenroom/contracts';
import { Refusal } from '@greenroom/errors';
import type { Delivery } from '../delivery.ts';
import { chunkId } from './ids.ts';

export const MAX_CHUNK_EVENTS = 250;
const CHUNK_BYTES = 2 ** 20;
// A MongoDB document holds 16 MiB, and needs some of that for itself.
const MAX_MIB = 15;

/** One commit, or one part of a large commit, as a MongoDB document. */
export interface Chunk {
  _id: string;
  commit: string;
  /** The version of the last line. */
  last: number;
  lines: string[];
  /** The deliveries that are not yet done. They are stored with their events, so a crash loses none. */
  owed?: string[];
}

export const owedMark = ({ consumer, version }: Delivery): string => `${consumer}@${version}`;

export function sizeWithinLimit(what: string, json: string): number {
  const bytes = Buffer.byteLength(json);
  if (bytes <= MAX_MIB * 2 ** 20) return bytes;
  throw new Refusal('too_large', `${what} is over ${MAX_MIB} MiB, the most that a cluster stores in one piece.`);
}

/** Packs one commit's events, and lists the deliveries that they cause. */
export function pack(events: readonly StoredEvent[], subscriptions: Subscriptions) {
  const chunks: Chunk[] = [];
  const deliveries: Delivery[] = [];
  let bytes = 0;
  for (const event of events) {
    const { version, line, commit, type } = event;
    const size = sizeWithinLimit(`An event (${type})`, line);
    let chunk = chunks.at(-1);
    if (!chunk || chunk.lines.length === MAX_CHUNK_EVENTS || bytes + size > CHUNK_BYTES) {
      chunks.push((chunk = { _id: chunkId(event, version), commit, last: version, lines: [] }));
      bytes = 0;
    }
    bytes += size;
    chunk.last = version;
    chunk.lines.push(line);
    for (const consumer of consumersOf(subscriptions, type)) {
      const delivery = { consumer, chunk: chunk._id, version, line };
      (chunk.owed ??= []).push(owedMark(delivery));
      deliveries.push(delivery);
    }
  }
  return { chunks, deliveries };
}

/** The consecutive lines past a version, from one stream's chunks in order. */
export function linesAfter(chunks: readonly Pick<Chunk, 'last' | 'lines'>[], after: number, limit: number): string[] {
  const found: string[] = [];
  for (const { last, lines } of chunks) {
    const skip = after + found.length - (last - lines.length);
    if (skip < 0) break;
    found.push(...lines.slice(skip, skip + limit - found.length));
  }
  return found;
}
