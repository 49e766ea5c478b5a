/** A collection's name, typed with what it holds. */
export type Collection<T> = string & { readonly holds?: T };

export interface StoredDocument<T> {
  key: string;
  version: number;
  value: T;
}

export interface DocumentQuery<T> {
  prefix?: string;
  /** Keys past this one, in the direction of the listing. */
  after?: string;
  descending?: boolean;
  /** Top-level fields that must have exactly these values. */
  where?: { [Field in keyof T]?: T[Field] & (string | number) };
  /** A top-level text field that must hold this text. Case matters, so store and ask in lower case. */
  contains?: { field: keyof T & string; text: string };
  limit: number;
}

/** One document, or all whose keys have a prefix and whose fields match. */
export type Removal<T> = { key: string } | ({ prefix: string } & Pick<DocumentQuery<T>, 'where'>);

/** JSON documents by tenant and collection, ordered by the bytes of their keys. */
export abstract class DocumentStore {
  abstract get<T>(tenant: string, collection: Collection<T>, key: string): Promise<StoredDocument<T> | undefined>;

  abstract list<T>(tenant: string, collection: Collection<T>, query: DocumentQuery<T>): Promise<StoredDocument<T>[]>;

  /**
   * Stores the document durably, unless one of the same or a later version is there; says whether it did.
   * So a repeated write is harmless, and writing `version + 1` is a compare-and-set. Concurrent writes share a commit.
   */
  abstract put<T>(tenant: string, collection: Collection<T>, document: StoredDocument<T>): Promise<boolean>;

  abstract remove<T>(tenant: string, collection: Collection<T>, which: Removal<T>): Promise<void>;

  /** Removes all of a tenant's documents. */
  abstract erase(tenant: string): Promise<void>;

  /**
   * Stores what `edit` makes of a document, asking again if another writer got in first, and gives that.
   * Nothing is written when `edit` gives nothing, or the very value that it was given.
   */
  async update<T, Edited extends T | undefined>(
    tenant: string,
    collection: Collection<T>,
    key: string,
    edit: (stored: T | undefined) => Edited | Promise<Edited>,
  ): Promise<Edited> {
    for (;;) {
      const stored = await this.get(tenant, collection, key);
      const value = await edit(stored?.value);
      if (value === undefined || value === stored?.value) return value;
      if (await this.put(tenant, collection, { key, version: (stored?.version ?? 0) + 1, value })) return value;
    }
  }
}

/** A number as part of a key, padded so that keys sort as the numbers do. */
export const sortable = (number: number): string => String(number).padStart(9, '0');

/** Sorts after every key that has the prefix. */
export const endOfPrefix = (prefix: string): string => `${prefix}\u{10FFFF}`;
