/** One event that is owed to one consumer. */
export interface Delivery {
  consumer: string;
  /** The id of the chunk that holds the event. */
  chunk: string;
  version: number;
  /** The event itself. Without it, the consumer reads the event from the log. */
  line?: string;
}

export const deliveryKey = ({ chunk, version }: Delivery): string => `${chunk}@${version}`;
