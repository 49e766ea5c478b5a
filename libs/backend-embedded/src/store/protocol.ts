import type { OpenFailure } from './database.ts';
import type { Tables } from './tables.ts';

/** What the store's thread can be asked. Its maintenance runs outside any transaction. */
export interface Operations extends Pick<Tables, keyof Tables> {
  open(): OpenFailure | undefined;
  backUp(file: string): Promise<unknown>;
  /** Needed after an erasure: the files still hold copies of the erased rows. */
  scrub(): void;
  close(): void;
}

export type Call = [id: number, operation: keyof Operations, ...args: unknown[]];
export type Reply = [id: number, result: unknown, error?: string];
