import { PLATFORM_NAME, PLATFORM_NAME_HINT } from '@greenroom/definitions';
import { Refusal } from '@greenroom/errors';

export function validName(name: string): string {
  if (!PLATFORM_NAME.test(name)) throw new Refusal('invalid', PLATFORM_NAME_HINT);
  return name;
}
