import { parseEvent } from '@greenroom/backend';
import type { StoredEvent } from '@greenroom/contracts';
import type { StoreThread } from './store-thread.ts';

export interface Delivery {
  position: number;
  consumer: string;
  event: StoredEvent;
}

/** The deliveries that are still owed. Each was written in its event's transaction. */
export class Outbox {
  constructor(private readonly store: StoreThread) {}

  async acknowledge({ position, consumer }: Delivery): Promise<void> {
    await this.store.write('change', 'DELETE FROM deliveries WHERE position = ? AND consumer = ?', position, consumer);
  }

  async owed(): Promise<Delivery[]> {
    const rows = await this.store.call(
      'rows',
      'SELECT position, consumer, line FROM deliveries JOIN events USING (position)',
    );
    return (rows as [number, string, string][]).map(([position, consumer, line]) => ({
      position,
      consumer,
      event: parseEvent(line),
    }));
  }
}
