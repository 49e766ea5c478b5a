import { printable } from '@greenroom/reports';

/** Control characters are replaced only for a terminal. Piped output must stay exact. */
export const printFile = (text: string): void =>
  void process.stdout.write(process.stdout.isTTY ? printable(text) : text);
