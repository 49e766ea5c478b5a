// Which of an agent's or a model's credentials are secrets. Every header is stored encrypted, but many hold ordinary
// values, such as an account or a brand, that the agent may well repeat.
import type { Credentials } from './credentials.ts';

const CREDENTIAL_WORD =
  /^(auth|authn|authentication|authorization|bearer|cookie|credentials?|hmac|jwt|pass|pat|pwd|session|sid|sig|signature)$|(api|access|auth|app|^)key$|(token|secret|passw(or)?d|passcode|passphrase|sessionid)$/;
/** Such as `X-Api-Key-Id`, `X-Auth-User` and `Idempotency-Key`: they name or describe something, and grant nothing. */
const DESCRIPTIVE_NAME =
  /((?<!session)-id|-(email|mode|name|region|type|url|user|username|version)|(cache|idempotency|partition|routing)-key)$/;
/** An authorization scheme, a JWT, a well-known key prefix, or an address with a password. */
const CREDENTIAL_FORM =
  /^(bearer|basic|token|apikey) +(?=\S*[\d=_]|\S{16})\S+$|^eyJ[\w-]+\.[\w-]+\.|^(sk|rk|gh[opsu]|xox[abp])[-_][\w-]{12}|^\w+:\/\/[^/@:]*:[^/@]+@/i;

/** Long, and with letters and digits mixed as they are in a generated key and not in a name such as `ACC-778899`. */
const looksGenerated = (value: string): boolean =>
  /^[\w+/=.~-]{20,}$/.test(value) && (value.match(/[a-z]\d|\d[a-z]/gi)?.length ?? 0) >= 3;

function isCredential(header: string, value: string): boolean {
  if (CREDENTIAL_FORM.test(value)) return true;
  const words = header
    .replace(/(?<=[a-z])(?=[A-Z])/g, '-')
    .toLowerCase()
    .split(/[^a-z]+/);
  if (DESCRIPTIVE_NAME.test(words.join('-'))) return false;
  return words.some((word) => CREDENTIAL_WORD.test(word)) || looksGenerated(value);
}

/** The values of revealed credentials that must never be recorded. */
export function secretValuesOf({ apiKey, oauth, headers = {}, secretHeaders = [] }: Credentials): string[] {
  const inHeaders = Object.entries(headers).flatMap(([name, value]) =>
    secretHeaders.includes(name) || isCredential(name, value) ? value : [],
  );
  return [apiKey, oauth?.clientSecret, ...inHeaders].filter((value) => value !== undefined);
}
