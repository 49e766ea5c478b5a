export * from './all-runs.ts';
export * from './statements.ts';
export * from './tenant.ts';
export * from './webhook-reminders.ts';
export * from './webhook-secret.ts';
