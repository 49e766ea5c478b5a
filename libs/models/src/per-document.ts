import { FaultError } from '@greenroom/contracts';
import { Refusal } from '@greenroom/errors';

/** Keeps what was made from an agent or a model, such as its client, for as long as that very object lives. */
export class PerDocument<T> {
  private readonly made = new WeakMap<object, { tenant: string; revision?: number; value: Promise<T> }>();

  /**
   * A failure is not kept. A Refusal becomes a fault that stops the run, since every attempt would meet it.
   * `revision` is that of the connection which the document names.
   */
  get(tenant: string, document: object, make: () => Promise<T>, revision?: number): Promise<T> {
    const held = this.made.get(document);
    if (held?.tenant === tenant && held.revision === revision) return held.value;
    const value = make().catch((error: unknown) => {
      this.made.delete(document);
      if (!(error instanceof Refusal)) throw error;
      throw new FaultError({ source: 'greenroom', kind: 'rejected', message: error.message, stopsRun: true });
    });
    this.made.set(document, { tenant, revision, value });
    return value;
  }
}
