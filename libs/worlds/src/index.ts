export * from './end-state.ts';
export * from './excerpt.ts';
export * from './rules.ts';
export * from './world.ts';
