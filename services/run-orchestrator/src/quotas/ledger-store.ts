import { isDeepStrictEqual } from 'node:util';
import { Injectable } from '@nestjs/common';
import { DocumentStore, EMPTY, EventLog, retryOnConflict, type Collection } from '@greenroom/backend';
import { runStream, usageStream, type BillLine, type Caller, type MonthlyUsage } from '@greenroom/contracts';
import { appendLast, KeyedMutex } from '@greenroom/service-kit';
import { addressStatements, addToStatements } from '../billing/statements.ts';
import { closeClaim, EMPTY_LEDGER, evolveLedger, type Claim, type Ledger, type UsageRecord } from './ledger.ts';

/** Version 0.1.0 kept usage in this document alone. Its totals included those of unfinished runs. */
interface OldLedger {
  claims: Omit<Claim, 'runVersion' | 'unrecorded'>[];
  months: MonthlyUsage[];
}

const LEDGERS: Collection<Ledger> = 'quotas';
const OLD_LEDGERS: Collection<OldLedger> = 'allowance';
const KEY = 'ledger';

const upgraded = ({ claims, months }: OldLedger): Ledger => ({
  ...EMPTY_LEDGER,
  claims: claims.map((claim) => ({ ...claim, runVersion: 0, unrecorded: [] })),
  outbox: [{ source: 'upgrade', months }],
});

const causationOf = (tenant: string, { source, runId, runVersion }: UsageRecord) =>
  runId ? `${runStream(tenant, runId).stream}@${runVersion}` : source;

/** Stores each tenant's ledger as a document, and its usage as events, of which the ledger holds the running sum. */
@Injectable()
export class LedgerStore {
  private readonly mutex = new KeyedMutex();

  constructor(
    private readonly log: EventLog,
    private readonly documents: DocumentStore,
  ) {}

  async read(tenant: string): Promise<Ledger> {
    const stored = await this.documents.get(tenant, LEDGERS, KEY);
    return this.catchUp(tenant, stored?.value ?? (await this.initial(tenant)));
  }

  /** Stores an edit, and then appends what is in the outbox, also if an earlier process left it there. */
  change(tenant: string, edit: (ledger: Ledger) => Ledger | Promise<Ledger>): Promise<Ledger> {
    return this.mutex.run(tenant, async () => {
      const ledger = await this.update(tenant, edit);
      return ledger.outbox.length ? this.flush(tenant) : ledger;
    });
  }

  /** Records usage that belongs to no run. */
  async record(caller: Caller, amount: MonthlyUsage, lines?: BillLine[]): Promise<void> {
    const { tenant } = caller;
    const data: UsageRecord = { source: 'request', months: [amount], lines };
    await this.mutex.run(tenant, () =>
      appendLast(this.log, usageStream(tenant), { type: 'UsageRecorded', data }, caller),
    );
    await this.refresh(tenant);
  }

  /** Brings the stored sum up to date with the log. */
  refresh(tenant: string): Promise<Ledger> {
    return this.change(tenant, (ledger) => this.catchUp(tenant, ledger));
  }

  /** Puts all that a tenant has used on its statements, that of unfinished runs included, before it is erased. */
  async settleUp(tenant: string, externalId?: string): Promise<void> {
    await this.change(tenant, (ledger) => ledger.claims.map(({ runId }) => runId).reduce(closeClaim, ledger));
    const { months } = await this.refresh(tenant);
    if (externalId) await addressStatements(this.documents, tenant, months, externalId);
  }

  /** Adds up the usage stream again from its first event. */
  async rebuild(tenant: string): Promise<void> {
    await this.change(tenant, (ledger) => this.catchUp(tenant, { ...ledger, months: [], head: EMPTY }));
  }

  /**
   * Catching up removes from the outbox whatever is in the stream already, and the append fails if the stream has grown
   * since. So each record is appended once, whichever process tries and wherever one crashed.
   */
  private async flush(tenant: string): Promise<Ledger> {
    const stream = usageStream(tenant);
    await retryOnConflict(stream, async () => {
      const ledger = await this.read(tenant);
      let { head } = ledger;
      for (const data of ledger.outbox) {
        const cause = { actor: 'run-orchestrator', causation: causationOf(tenant, data) };
        ({ head } = await this.log.append(stream, head, [{ type: 'UsageRecorded', data }], cause));
        if (data.source === 'upgrade') await this.documents.remove(tenant, OLD_LEDGERS, { key: KEY });
      }
    });
    return this.update(tenant, (ledger) => this.catchUp(tenant, ledger));
  }

  private async update(tenant: string, edit: (ledger: Ledger) => Ledger | Promise<Ledger>): Promise<Ledger> {
    const ledger = await this.documents.update(tenant, LEDGERS, KEY, async (stored) => {
      const edited = await edit(stored ?? (await this.initial(tenant)));
      return isDeepStrictEqual(edited, stored ?? EMPTY_LEDGER) ? stored : edited;
    });
    return ledger ?? EMPTY_LEDGER;
  }

  private async initial(tenant: string): Promise<Ledger> {
    const old = await this.documents.get(tenant, OLD_LEDGERS, KEY);
    return old ? upgraded(old.value) : EMPTY_LEDGER;
  }

  private async catchUp(tenant: string, stored: Ledger): Promise<Ledger> {
    let ledger = stored;
    for await (const events of this.log.pages<'UsageRecorded'>(usageStream(tenant), stored.head.version)) {
      // Before the ledger's head moves past them, so that a crash cannot leave an event off the bill.
      await addToStatements(this.documents, events);
      ledger = events.reduce(evolveLedger, ledger);
    }
    return ledger;
  }
}
