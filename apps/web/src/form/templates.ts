// The values of a saved response that are filled in at each call: the agent's inputs, and fields of the state.
import { keysOf } from '@greenroom/json';

export const echoOf = (input: string): string => `{{input.${input}}}`;

export const echoedBy = (value: unknown): string | undefined =>
  typeof value === 'string' ? /^\{\{\s*input\.([^{}\s]+)\s*\}\}$/.exec(value)?.[1] : undefined;

/** A look-up has no way to quote a key. */
export const canLookUp = (key: string): boolean => /^[^.[\]{}\s]+$/.test(echoedBy(key) ?? key);

/** Such as `{{state.orders[input.id].status}}`, where the second key is an echo. */
export const lookUpOf = (path: string[]): string =>
  `{{state${path.map((key) => (echoedBy(key) ? `[input.${echoedBy(key)}]` : `.${key}`)).join('')}}}`;

export function lookedUpBy(value: unknown): string[] | undefined {
  const path = typeof value === 'string' ? /^\{\{\s*state([.[][^{}\s]+)\s*\}\}$/.exec(value)?.[1] : undefined;
  // `split` gives the captured names at the odd places.
  return path?.split(/\[input\.([^\]]+)\]/).flatMap((part, place) => (place % 2 ? echoOf(part) : keysOf(part)));
}

export const placeInState = (path: string[]): string =>
  path.map((key) => (echoedBy(key) ? `(the agent's ${echoedBy(key)})` : key)).join(' › ');

/** What a value stands for, if it is filled in at each call. */
export function templateInWords(value: unknown): string | undefined {
  const [input, path] = [echoedBy(value), lookedUpBy(value)];
  return input ? `Whatever the agent gives as ${input}` : path && `From the state: ${placeInState(path)}`;
}
