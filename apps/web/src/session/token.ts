const STORED = 'greenroom-token';

/** The path under which the workspace is framed by another site, when it is. */
export const embedBase = /^\/embed\/[^/]+/.exec(location.pathname)?.[0];

const inFragment = () => new URLSearchParams(location.hash.slice(1)).get('key');

/** A frame keeps its token in its own address: storage may be blocked there, or shared with another frame. */
export const currentToken = (): string | null => (embedBase ? inFragment() : localStorage.getItem(STORED));

export const keepToken = (token: string): void => localStorage.setItem(STORED, token);

/** Takes the token out of a sign-in link, so that copying the address does not share it. */
export function acceptSignInLink(): void {
  const token = inFragment();
  if (embedBase || !token) return;
  keepToken(token);
  history.replaceState(null, '', location.pathname + location.search);
}

export function signOut(): void {
  localStorage.removeItem(STORED);
  location.reload();
}
