export * from './tenant.ts';
export * from './webhook-reminders.ts';
