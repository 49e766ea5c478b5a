import { randomUUID } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';
import type { Collection, DocumentStore, Unsubscribe } from '@greenroom/backend';
import { OPERATOR_TENANT } from '@greenroom/contracts';
import type { ClusterOptions } from './cluster-options.ts';
import { Coalescer } from './coalescer.ts';
import type { Requests } from './nats/requests.ts';

/** The processes that serve one role. */
interface Roster {
  /** Raised whenever one comes or goes. */
  epoch: number;
  members: string[];
  /** How many were lost and not yet replaced, and when the last was. */
  missing: number;
  lostAt: number;
}

const ROSTERS: Collection<Roster> = 'rosters';
const NOBODY: Roster = { epoch: 0, members: [], missing: 0, lostAt: 0 };
/** Requests may still be sent to a lost process, until it restarts or a load balancer notices. */
const MISSED_FOR_LEASES = 3;

const subjectOf = (member: string) => `member.${member}`;

/**
 * Knows whether a role was served without a break. A process cannot report its own death, so each is listed in MongoDB
 * and must answer a roll call over NATS. It takes a new name for each connection, so a lost connection is noticed too.
 */
export class Membership {
  private isConnected = true;
  private disconnects = 0;
  private readonly renewals = new Set<() => void>();
  private readonly rollCalls = new Coalescer<string, string | undefined>(async (roles) => {
    const epochs = new Map([...new Set(roles)].map((role) => [role, this.callRoll(role)]));
    return Promise.all(roles.map((role) => epochs.get(role)!));
  }, Infinity);

  constructor(
    private readonly requests: Requests,
    private readonly documents: DocumentStore,
    private readonly options: ClusterOptions,
  ) {}

  onConnection(isConnected: boolean): void {
    this.isConnected = isConnected;
    if (isConnected) for (const renew of this.renewals) renew();
    else this.disconnects++;
  }

  epochOf(role: string): Promise<string | undefined> {
    return this.rollCalls.add(role);
  }

  async join(role: string): Promise<Unsubscribe> {
    let own: { name: string; disconnects: number; stop: Unsubscribe } | undefined;
    // A process that was only slow to answer has been struck off too, so each looks now and then.
    const ensureListed = async () => {
      const { members } = await this.read(role);
      if (own?.disconnects === this.disconnects && members.includes(own.name)) return;
      await own?.stop();
      const [name, { disconnects }] = [randomUUID(), this];
      const stop = await this.requests.answer(subjectOf(name), async () => disconnects === this.disconnects);
      own = { name, disconnects, stop };
      await this.strikeOffAbsent(role);
      await this.change(role, (now) => ({ members: [...now.members, name], missing: Math.max(0, now.missing - 1) }));
    };
    let renewing = ensureListed();
    await renewing;
    const renew = () => {
      renewing = renewing.then(ensureListed).catch((error: unknown) => this.options.warn(error, 'roll call failed'));
    };
    const timer = setInterval(renew, this.options.leaseMs).unref();
    this.renewals.add(renew);

    return async () => {
      clearInterval(timer);
      this.renewals.delete(renew);
      const left = renewing.then(() =>
        this.change(role, ({ members }) => ({ members: members.filter((name) => name !== own?.name) })),
      );
      // If MongoDB is down, the next roll call strikes it off.
      await this.withinLease(left);
    };
  }

  private async callRoll(role: string): Promise<string | undefined> {
    if (!this.isConnected) return undefined;
    const { epoch, members, missing } = await this.strikeOffAbsent(role);
    return this.isConnected && members.length && !missing ? `${epoch}.${this.disconnects}` : undefined;
  }

  private async strikeOffAbsent(role: string): Promise<Roster> {
    const roster = await this.read(role);
    const { disconnects } = this;
    const answers = await Promise.all(
      roster.members.map((name) => this.withinLease(this.requests.request(subjectOf(name), null))),
    );
    const absent = roster.members.filter((_, place) => answers[place] !== true);
    if (!absent.length) return roster;
    // It may be this process that could not be heard.
    if (!this.isConnected || disconnects !== this.disconnects) return NOBODY;
    return this.change(role, (now) => {
      const members = now.members.filter((name) => !absent.includes(name));
      const lost = now.members.length - members.length;
      return lost ? { members, missing: now.missing + lost, lostAt: Date.now() } : undefined;
    });
  }

  private async read(role: string): Promise<Roster> {
    return this.current((await this.documents.get(OPERATOR_TENANT, ROSTERS, role))?.value);
  }

  private async change(role: string, edit: (roster: Roster) => Partial<Roster> | undefined): Promise<Roster> {
    const changed = await this.documents.update(OPERATOR_TENANT, ROSTERS, role, (stored) => {
      const roster = this.current(stored);
      const changes = edit(roster);
      return changes ? { ...roster, ...changes, epoch: roster.epoch + 1 } : stored;
    });
    return this.current(changed);
  }

  private current(roster = NOBODY): Roster {
    const isForgotten = Date.now() - roster.lostAt > MISSED_FOR_LEASES * this.options.leaseMs;
    return isForgotten ? { ...roster, missing: 0 } : roster;
  }

  /** Gives nothing if the work fails or takes longer. */
  private async withinLease<T>(work: Promise<T>): Promise<T | undefined> {
    const settled = new AbortController();
    const tooLate = setTimeout(this.options.leaseMs, undefined, { signal: settled.signal });
    return Promise.race([work, tooLate])
      .catch(() => undefined)
      .finally(() => settled.abort());
  }
}
