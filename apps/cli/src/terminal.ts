/** Makes anyone's text safe to print: it can no longer move the cursor, recolour or reorder the terminal. */
export const printable = (text: string): string => text.replace(/[^\P{Cc}\n\t]|\p{Bidi_Control}/gu, '\uFFFD');
