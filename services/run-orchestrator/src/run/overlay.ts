/** A map that reads through to another and keeps its own changes, so that a draft costs nothing to make. */
export class Overlay<K, V> {
  private readonly own = new Map<K, V>();

  constructor(private readonly base?: Overlay<K, V>) {}

  get(key: K): V | undefined {
    return this.own.get(key) ?? this.base?.get(key);
  }

  set(key: K, value: V): void {
    this.own.set(key, value);
  }
}
