import { streamKey, type EventLog } from '@greenroom/backend';
import { prefixesOfRun, TOMBSTONES, type BlankedEvents, type Stream } from '@greenroom/contracts';
import { Refusal } from '@greenroom/errors';
import type { Secrets } from '@greenroom/secrets';
import { isProvedBy, signerAfter, type SignedEvent, type SignedType } from './tombstones.ts';

/** A tombstone's word that some streams are removed. */
export interface Removal {
  version: number;
  time: string;
  isSigned: boolean;
  /** A scenario's content is named by its hash, so a later push can bring the same stream back. */
  mayReturn: boolean;
}

/** What the tombstones account for. One that is forged accounts for nothing. */
export class Erasures {
  version = 0;
  count = 0;
  unsigned = 0;
  /** Every key that has signed for this installation. */
  readonly keys = new Set<string>();
  private readonly removals = new Map<string, Removal[]>();
  private readonly blanked = new Map<string, BlankedEvents[]>();
  private last?: SignedEvent;

  constructor(
    private readonly log: EventLog,
    private readonly secrets: Secrets,
    /** The last version at which a tombstone may lack a signature. */
    private readonly trustedUntil: number,
    private readonly report: (message: string) => void,
  ) {}

  /** Reads the tombstones that are new. Erasure writes its tombstone first, so this explains whatever went before. */
  async catchUp(): Promise<void> {
    const events: SignedEvent[] = [];
    try {
      for await (const page of this.log.pages<SignedType>(TOMBSTONES, this.version)) events.push(...page);
    } catch (error) {
      if (error instanceof Refusal) throw error;
      this.report('It has a line that is not an event.');
    }
    if (!events.length && this.keys.size) return;
    this.version += events.length;
    this.last = events.at(-1) ?? this.last;

    // Trust runs backwards: the present key follows from the master key, and each rotation vouches for the key before.
    let key = signerAfter(this.secrets, this.last).publicKey;
    this.keys.add(key);
    for (const event of events.toReversed()) {
      const isSigned = isProvedBy(key, event);
      const isTrusted = !event.data.proof && event.version <= this.trustedUntil && !isOfThisRelease(event);
      if (!isSigned && !isTrusted) this.report(`Tombstone ${event.version} is not signed by this installation.`);
      else if (event.type === 'SigningKeyRotated') this.keys.add((key = event.data.formerKey));
      else this.take(event, isSigned);
    }
  }

  /** A tombstone names a whole tenant, a whole stream, or the part of a name before a slash or a full stop. */
  removalsOf({ tenant, stream }: Stream): Removal[] {
    if (!this.removals.size) return [];
    const ends = Array.from(stream.matchAll(/[./]/g), ({ index }) => [index, index + 1]).flat();
    return [0, ...ends, stream.length].flatMap(
      (end) => this.removals.get(streamKey({ tenant, stream: stream.slice(0, end) })) ?? [],
    );
  }

  blankedIn(stream: Stream): BlankedEvents[] {
    return this.blanked.get(streamKey(stream)) ?? [];
  }

  private take({ type, data, version, time }: SignedEvent, isSigned: boolean): void {
    this.count++;
    if (!isSigned) this.unsigned++;
    const remove = (tenant: string, prefixes: string[]) => {
      for (const stream of prefixes)
        addTo(
          this.removals,
          { tenant, stream },
          { version, time, isSigned, mayReturn: stream.startsWith('scenario/') },
        );
    };
    if (type === 'RunErased') remove(data.tenant, prefixesOfRun(data.runId));
    if (type === 'TenantErased') remove(data.tenant, ['']);
    if (type !== 'ContentErased') return;
    remove(data.tenantId, data.removed);
    for (const events of data.blanked) addTo(this.blanked, { tenant: data.tenantId, stream: events.stream }, events);
  }
}

/** No release wrote these without a signature. */
const isOfThisRelease = ({ type }: SignedEvent) => type !== 'RunErased' && type !== 'TenantErased';

function addTo<T>(lists: Map<string, T[]>, stream: Stream, item: T): void {
  const list = lists.get(streamKey(stream));
  if (list) list.push(item);
  else lists.set(streamKey(stream), [item]);
}
