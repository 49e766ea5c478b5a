export const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** Short facts on one line, without those that are absent. */
export const joined = (...parts: (string | false | undefined | 0)[]): string => parts.filter(Boolean).join(' · ');

/** `a, b, c and 4 more`. */
export function firstOf(names: readonly string[], most: number): string {
  const rest = names.length - most;
  return names.slice(0, most).join(', ') + (rest > 0 ? ` and ${rest} more` : '');
}
