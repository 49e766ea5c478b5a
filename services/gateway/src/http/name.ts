import { Text } from '@greenroom/documents';

/** A short label of one line, which is safe to print and to log. */
export const Name = (about?: string) => Text({ pattern: /^[^\p{Cc}]{1,200}$/u, about });
