export * from './difference.ts';
export * from './in-words.ts';
export * from './json.ts';
export * from './map-texts.ts';
export * from './matchers.ts';
export * from './matching.ts';
export * from './state.ts';
export * from './template.ts';
