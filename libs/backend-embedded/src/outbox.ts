import type { DatabaseSync } from 'node:sqlite';
import { parseEvent } from '@greenroom/backend';
import { consumersOf, type StoredEvent, type Subscriptions } from '@greenroom/contracts';
import type { GroupCommit } from './group-commit.ts';

export interface Delivery {
  position: number;
  consumer: string;
  event: StoredEvent;
}

/** The deliveries that are still owed. They are written in their event's transaction, so a crash loses none. */
export class Outbox {
  private readonly sql;

  constructor(
    database: DatabaseSync,
    private readonly commits: GroupCommit,
    private readonly subscriptions: Subscriptions,
  ) {
    this.sql = {
      add: database.prepare('INSERT OR IGNORE INTO deliveries VALUES (?, ?)'),
      remove: database.prepare('DELETE FROM deliveries WHERE position = ? AND consumer = ?'),
      owed: database.prepare('SELECT position, consumer, line FROM deliveries JOIN events USING (position)'),
    };
  }

  /** To be called inside the transaction that stores the event. */
  add(position: number, event: StoredEvent): Delivery[] {
    return consumersOf(this.subscriptions, event.type).map((consumer) => {
      this.sql.add.run(position, consumer);
      return { position, consumer, event };
    });
  }

  async acknowledge({ position, consumer }: Delivery): Promise<void> {
    await this.commits.write(() => this.sql.remove.run(position, consumer));
  }

  owed(): Delivery[] {
    return this.sql.owed.all().map((row) => ({
      position: row.position as number,
      consumer: row.consumer as string,
      event: parseEvent(row.line as string),
    }));
  }
}
