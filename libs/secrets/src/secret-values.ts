// Which of an agent's or a model's credentials are secrets. Every header is stored encrypted, but many hold ordinary
// values, such as an account or a brand, that the agent may well repeat.

const CREDENTIAL_WORD =
  /^(auth|authn|authentication|authorization|bearer|cookie|credentials?|hmac|jwt|pass|pat|pwd|session|sid|sig|signature)$|(api|access|auth|app|^)key$|(token|secret|passw(or)?d|passcode|passphrase|sessionid)$/;
/** Such as `X-Api-Key-Id`, `X-Auth-User` and `Idempotency-Key`: they name or describe something, and grant nothing. */
const DESCRIPTIVE_NAME =
  /((?<!session)-id|-(email|mode|name|region|type|url|user|username|version)|(cache|idempotency|partition|routing)-key)$/;
/** An authorization scheme, a JWT, a well-known key prefix, or an address with a password. */
export const CREDENTIAL_FORM =
  /^(bearer|basic|token|apikey) +(?=\S*[\d=_]|\S{16})\S+$|^eyJ[\w-]+\.[\w-]+\.|^(sk|rk|gh[opsu]|xox[abp])[-_][\w-]{12}|^\w+:\/\/[^/@:]*:[^/@]+@/i;

/** Long, and with letters and digits mixed as they are in a generated key and not in a name such as `ACC-778899`. */
export const looksGenerated = (value: string): boolean =>
  /^[\w+/=.~-]{20,}$/.test(value) && (value.match(/[a-z]\d|\d[a-z]/gi)?.length ?? 0) >= 3;

/** The words of a header's, a field's or a variable's name, in lower case. */
export const wordsOf = (name: string): string[] =>
  name
    .replace(/(?<=[a-z])(?=[A-Z])/g, '-')
    .toLowerCase()
    .split(/[^a-z]+/);

const isDescriptive = (name: string): boolean => DESCRIPTIVE_NAME.test(wordsOf(name).join('-'));

export const namesCredential = (name: string): boolean =>
  !isDescriptive(name) && wordsOf(name).some((word) => CREDENTIAL_WORD.test(word));

export const isCredential = (name: string, value: string): boolean =>
  CREDENTIAL_FORM.test(value) || namesCredential(name) || (!isDescriptive(name) && looksGenerated(value));
