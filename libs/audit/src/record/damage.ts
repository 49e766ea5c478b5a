import { Refusal } from '@greenroom/documents';

/** The events are not the ones that were recorded, or not all of them. */
export class Damage extends Refusal {
  constructor(message: string) {
    super('invalid', message);
  }
}
