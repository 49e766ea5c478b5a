/** Whether two documents say the same. `validated` puts fields in one order, and the order of users' keys counts. */
export const same = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);
