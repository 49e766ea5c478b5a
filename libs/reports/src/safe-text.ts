/** Makes untrusted text safe to print: it cannot move the cursor, recolour or reorder the terminal. */
export const printable = (text: string): string => text.replace(/[^\P{Cc}\n\t]|\p{Bidi_Control}/gu, '\uFFFD');

/** Makes untrusted text safe for a file: printable, with plain line ends, and without what XML forbids. */
export const fileSafe = (text: string): string =>
  printable(text.toWellFormed().replace(/\r\n?/g, '\n')).replace(/[\uFFFE\uFFFF]/g, '\uFFFD');
