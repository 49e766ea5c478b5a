export * from './read-requests.ts';
export * from './repeated-texts.ts';
export * from './request-recorder.ts';
export * from './request-recorders.ts';
