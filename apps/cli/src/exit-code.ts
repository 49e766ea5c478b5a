export const EXIT = { passed: 0, failed: 1, badInput: 2, unresolved: 3 } as const;
