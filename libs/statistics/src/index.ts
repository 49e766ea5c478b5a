export * from './agreement.ts';
export * from './decide.ts';
export * from './paired-difference.ts';
export * from './pass-power-k.ts';
export * from './tally.ts';
