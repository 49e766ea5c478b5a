import { blanked, hashOf, headOf, retryOnConflict, streamKey, type Backend, type Collection } from '@greenroom/backend';
import {
  CHECKPOINTS,
  headsStream,
  OPERATOR_TENANT,
  SNAPSHOTS,
  tenantStream,
  TOMBSTONES,
  type AuditFinding,
  type AuditReport,
  type Cause,
  type Checkpoint,
  type Head,
  type NewEvent,
  type RecordedHead,
  type StoredEvent,
  type Stream,
} from '@greenroom/contracts';
import { MOST_PROBLEMS, Refusal } from '@greenroom/errors';
import type { Secrets } from '@greenroom/secrets';
import { tenantIds } from '@greenroom/tenants';
import { checkpointAt, isIntact } from './checkpoint.ts';
import { Erasures } from './erasures.ts';
import { scanTenant, type Claim, type ScannedStream } from './scan-tenant.ts';
import { currentSigner, digestOf } from './tombstones.ts';

const HEADS_PER_EVENT = 2000;
const READS_AT_ONCE = 200;
const SNAPSHOT_HEADS: Collection<{ head: Head }> = SNAPSHOTS;

type Store = Pick<Backend, 'log' | 'documents'>;

/**
 * Checks the whole log while it is in use, and against an earlier checkpoint if one is given. If all is sound, it
 * records where each stream now ends, and gives a checkpoint that pins that record.
 */
export async function auditLog(store: Store, secrets: Secrets, cause: Cause, since?: Checkpoint): Promise<AuditReport> {
  const [first] = await readable(store.log.read<'HeadsRecorded'>(CHECKPOINTS, { limit: 1 }));
  return new LogAudit(store, secrets, cause, first?.data.tombstones ?? Infinity).run(since);
}

/** A line that cannot be read counts as absent. The scan of its stream reports it. */
async function readable<T>(reading: Promise<T[]>): Promise<T[]> {
  return reading.catch((error: unknown) => {
    if (error instanceof Refusal) throw error;
    return [];
  });
}

class LogAudit {
  private readonly totals = { tenants: 0, streams: 0, events: 0 };
  /** One for each stream, as a second would only follow from the first. */
  private readonly findings = new Map<string, AuditFinding>();
  private readonly notes: AuditFinding[] = [];
  /** The hashes of the heads that the operator's stream of checkpoints has already. */
  private readonly pinned = new Set<string | undefined>();
  private readonly erasures: Erasures;
  /** The version that the tombstones had at the start. */
  private tombstones = 0;

  constructor(
    private readonly store: Store,
    private readonly secrets: Secrets,
    private readonly cause: Cause,
    trustedUntil: number,
  ) {
    this.erasures = new Erasures(store.log, secrets, trustedUntil, (message) => this.report(TOMBSTONES, message));
  }

  async run(since?: Checkpoint): Promise<AuditReport> {
    const { log, documents } = this.store;
    await this.erasures.catchUp();
    this.tombstones = this.erasures.version;
    if (since) await this.checkCheckpoint(since);

    const moved = new Map<string, RecordedHead[]>();
    for (let tenant = await log.tenantAfter(''); tenant !== undefined; tenant = await log.tenantAfter(tenant))
      moved.set(tenant, await this.checkTenant(tenant));
    const listed = (await Array.fromAsync(tenantIds(documents))).filter((id) => id !== OPERATOR_TENANT);
    await this.checkClaims(listed.map((id) => ({ ...tenantStream(id), source: 'the list of tenants' })));

    const checkpoint = this.findings.size ? undefined : await this.record(moved);
    return {
      outcome: checkpoint ? 'passed' : 'failed',
      ...this.totals,
      erasures: this.erasures.count,
      unsignedErasures: this.erasures.unsigned,
      damaged: this.findings.size,
      findings: this.findings.values().take(MOST_PROBLEMS).toArray(),
      notes: this.notes.filter((note) => !this.findings.has(streamKey(note))),
      checkpoint,
    };
  }

  private async checkCheckpoint(checkpoint: Checkpoint): Promise<void> {
    const { number: version, hash, publicKey, takenAt } = checkpoint;
    if (!isIntact(checkpoint)) this.report(CHECKPOINTS, 'The checkpoint has been changed since it was signed.');
    else if ((await this.eventHead(CHECKPOINTS, version)).hash !== hash)
      this.report(
        CHECKPOINTS,
        `The log does not hold the checkpoint of ${takenAt}: it was cut or rewritten, or is another log.`,
      );
    else if (!this.erasures.keys.has(publicKey))
      this.report(CHECKPOINTS, `The checkpoint is signed by ${publicKey}, which was never this installation's key.`);
  }

  /** Gives the heads that no audit has recorded yet. */
  private async checkTenant(tenant: string): Promise<RecordedHead[]> {
    const { streams, claims, events } = await scanTenant(this.store.log, tenant);
    this.totals.tenants++;
    this.totals.streams += streams.size;
    this.totals.events += events;
    for await (const claim of this.snapshotClaims(tenant)) claims.push(claim);
    await this.erasures.catchUp();

    // A scenario that was erased and pushed again has the same name, but another hash.
    const recorded = new Set(claims.flatMap(({ tombstones, hash }) => (tombstones === undefined ? [] : hash)));
    for (const { stream, hash } of claims)
      if (stream === headsStream(tenant).stream && tenant === OPERATOR_TENANT) this.pinned.add(hash);
    const moved: RecordedHead[] = [];
    for (const [stream, found] of streams) {
      if (this.isBeingRemoved({ tenant, stream }, found)) continue;
      const damage = found.damage ?? (found.blanks && (await this.checkBlanks({ tenant, stream }, found.blanks)));
      if (damage) this.report({ tenant, stream }, damage);
      if (!stream.startsWith('audit/') && !recorded.has(found.head.hash)) moved.push({ stream, ...found.head });
    }
    await this.checkClaims(
      claims.filter((claim) => claim.tenant !== tenant || !isPlainlyTrue(claim, streams.get(claim.stream))),
    );
    return moved;
  }

  /** A snapshot names the event that it ends at, which guards a stream's last event until an audit records it. */
  private async *snapshotClaims(tenant: string): AsyncGenerator<Claim> {
    for await (const page of snapshotPages(this.store, tenant)) {
      for (const { key, value } of page)
        yield { tenant, stream: key.split('/', 2).join('/'), ...value.head, source: 'its snapshot' };
    }
  }

  /** The store may still hold all or part of a stream whose tombstone is written. */
  private isBeingRemoved(stream: Stream, { begunAt }: ScannedStream): boolean {
    return this.erasures
      .removalsOf(stream)
      .some(({ isSigned, mayReturn, time }) => isSigned && (!mayReturn || begunAt <= time));
  }

  /** Each erased event must be one that a tombstone names, and read just as that tombstone says. */
  private async checkBlanks(stream: Stream, blanks: Map<number, string>): Promise<string | undefined> {
    const unexplained = new Set(blanks.keys());
    for (const { versions, digest } of this.erasures.blankedIn(stream)) {
      const hashes = [];
      for (const version of versions) {
        // The erasure may be under way, or have been cut short.
        const pending = blanks.has(version) ? undefined : await this.event(stream, version);
        hashes.push(blanks.get(version) ?? hashOf(pending ? blanked(pending).line : ''));
      }
      if (digestOf(hashes) === digest) for (const version of versions) unexplained.delete(version);
    }
    const [version] = unexplained;
    return version ? `Event ${version} is erased, and no signed tombstone accounts for it as it stands.` : undefined;
  }

  /** It reads the log again, since a stream may have grown after the scan passed it. */
  private async checkClaims(claims: Claim[]): Promise<void> {
    const open = claims.filter((claim) => !this.isExcused(claim));
    for (let first = 0; first < open.length; first += READS_AT_ONCE) {
      const page = open.slice(first, first + READS_AT_ONCE);
      const faults = await Promise.all(page.map((claim) => this.faultOf(claim)));
      if (faults.some(Boolean)) await this.erasures.catchUp();
      page.forEach((claim, index) => {
        const message = faults[index];
        if (!message || this.isExcused(claim)) return;
        if (!claim.isWeak) this.report(claim, message);
        else if (this.notes.length < MOST_PROBLEMS)
          this.notes.push({ tenant: claim.tenant, stream: claim.stream, message });
      });
    }
  }

  private async faultOf(claim: Claim): Promise<string | undefined> {
    const { version = 1, hash, source } = claim;
    const head = await this.eventHead(claim, version);
    if (head.version === version)
      return hash === undefined || hash === head.hash
        ? undefined
        : `It differs, at or before event ${version}, from what ${source} recorded.`;
    return (await this.event(claim, 1))
      ? `It is cut short: ${source} names its event ${version}.`
      : `It is missing and has no tombstone, but ${source} names it.`;
  }

  /** Only a signed tombstone that came later accounts for a stream that an audit has seen. */
  private isExcused(claim: Claim): boolean {
    const { tombstones } = claim;
    return this.erasures
      .removalsOf(claim)
      .some(({ isSigned, version }) => tombstones === undefined || (isSigned && version > tombstones));
  }

  private async event({ tenant, stream }: Stream, version: number): Promise<StoredEvent | undefined> {
    return (await readable(this.store.log.read({ tenant, stream }, { after: version - 1, limit: 1 })))[0];
  }

  private async eventHead(stream: Stream, version: number): Promise<Head> {
    return headOf(await this.event(stream, version));
  }

  private report({ tenant, stream }: Stream, message: string): void {
    const key = streamKey({ tenant, stream });
    if (!this.findings.has(key)) this.findings.set(key, { tenant, stream, message });
  }

  /** A tenant's heads are kept in the tenant, so that its erasure leaves none of its streams' names behind. */
  private async record(moved: Map<string, RecordedHead[]>): Promise<Checkpoint> {
    const { log } = this.store;
    const records: RecordedHead[] = [];
    for (const [tenant, heads] of moved) {
      const stream = headsStream(tenant);
      if (this.erasures.removalsOf(stream).some(({ isSigned }) => isSigned)) continue;
      const last = await (heads.length ? this.append(stream, heads) : log.last(stream)).catch((error: unknown) => {
        // The tenant has just been erased.
        if (!(error instanceof Refusal && error.kind === 'not_found')) throw error;
      });
      if (last && !this.pinned.has(headOf(last).hash)) records.push({ ...stream, ...headOf(last) });
    }
    return checkpointAt(await this.append(CHECKPOINTS, records), await currentSigner(log, this.secrets));
  }

  private async append(stream: Stream, heads: RecordedHead[]): Promise<StoredEvent> {
    const { log } = this.store;
    let last: StoredEvent | undefined;
    for (let first = 0; !last || first < heads.length; first += HEADS_PER_EVENT) {
      const data = { heads: heads.slice(first, first + HEADS_PER_EVENT), tombstones: this.tombstones };
      const events: NewEvent[] = [{ type: 'HeadsRecorded', data }];
      const append = async () => log.append(stream, headOf(await log.last(stream)), events, this.cause);
      [last] = (await retryOnConflict(stream, append)).events;
    }
    return last;
  }
}

/** Most claims are of a stream's present head, and need no further read. */
const isPlainlyTrue = ({ version = 1, hash }: Claim, found?: ScannedStream): boolean =>
  found !== undefined && (hash === undefined ? version <= found.head.version : hash === found.head.hash);

/** Snapshots can be large, so few are read at a time. */
async function* snapshotPages({ documents }: Store, tenant: string) {
  for (let after: string | undefined; ;) {
    const page = await documents.list(tenant, SNAPSHOT_HEADS, { after, limit: 20 });
    if (!page.length) return;
    yield page;
    after = page.at(-1)!.key;
  }
}
