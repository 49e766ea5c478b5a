/** Runs jobs one at a time for each key. */
export class KeyedMutex {
  private readonly latest = new Map<string, Promise<unknown>>();

  run<T>(key: string, job: () => Promise<T>): Promise<T> {
    const result = this.latest.get(key)?.then(job) ?? job();
    const release = () => this.latest.get(key) === done && this.latest.delete(key);
    const done: Promise<unknown> = result.then(release, release);
    this.latest.set(key, done);
    return result;
  }
}
