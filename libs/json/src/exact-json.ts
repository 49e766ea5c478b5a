const LONG_NUMBER = /(?<![\d.])\d{16}/;
const BOUND = /^(exclusiveM|m)(in|ax)imum$/;

/** Generated schemas bound a 64-bit integer by a number too long to hold. It must stay a number, and rounding it is harmless. */
export const isSchemaBound = (key: unknown): boolean => typeof key === 'string' && BOUND.test(key);

export const isLongInteger = (text: string): boolean => /^-?\d{16,}$/.test(text);

function keepDigits(key: string, value: unknown, { source = '' }: { source?: string } = {}): unknown {
  const isRounded = typeof value === 'number' && isLongInteger(source) && String(value) !== source;
  return isRounded && !isSchemaBound(key) ? source : value;
}

/** `JSON.parse`, except that an integer which it would round, such as a 64-bit id, becomes text with all its digits. */
export const parseExactly = (text: string): unknown =>
  JSON.parse(text, LONG_NUMBER.test(text) ? keepDigits : undefined);
