export * from './comparison-markdown.ts';
export * from './formats.ts';
export type * from './source.ts';
export { customerStepsIn, keyQuotesOf, quotesOf } from './quotes.ts';
export { HTML_POLICY } from './html/page.ts';
export { printable } from './safe-text.ts';
