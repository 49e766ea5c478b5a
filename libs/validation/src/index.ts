export * from './fields.ts';
export * from './from-text.ts';
export * from './shape.ts';
export * from './validate.ts';
