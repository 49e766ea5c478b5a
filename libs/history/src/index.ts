export * from './briefs.ts';
export * from './transcript.ts';
