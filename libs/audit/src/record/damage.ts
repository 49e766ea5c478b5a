import { Refusal } from '@greenroom/errors';

/** The events are not the ones that were recorded, or not all of them. */
export class Damage extends Refusal {
  constructor(message: string) {
    super('invalid', message);
  }
}

/** Reports Damage as a difference instead of throwing it, so that a replay can still show a damaged record. */
export async function orDamage<T, Fallback>(checked: Promise<T>, fallback: Fallback) {
  try {
    return await checked;
  } catch (error) {
    if (!(error instanceof Damage)) throw error;
    return { ...fallback, differences: [error.message] };
  }
}
