export { decrypt, encrypt } from './cipher.ts';
export * from './credentials.ts';
export * from './secrets.ts';
export { inlineNamesIn, keysInQuery, withInlineValues } from './inline-secrets.ts';
