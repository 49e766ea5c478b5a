import type { Obstacle } from './database.ts';
import type { Tables } from './tables.ts';

/** What the store's thread can be asked. Its upkeep runs outside any transaction. */
export interface Operations extends Pick<Tables, keyof Tables> {
  open(): Obstacle | undefined;
  backUp(file: string): Promise<unknown>;
  /** The write-ahead log keeps earlier images of pages, and so of what has been erased. */
  emptyWriteAheadLog(): void;
  close(): void;
}

export type Call = [id: number, operation: keyof Operations, ...args: unknown[]];
export type Reply = [id: number, result: unknown, error?: string];
