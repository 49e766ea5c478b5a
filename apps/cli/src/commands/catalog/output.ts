import { writeFile } from 'node:fs/promises';
import { Refusal } from '@greenroom/errors';
import { printable } from '@greenroom/reports';

/** Control characters are replaced only for a terminal. Piped output must stay exact. */
export const printFile = (text: string): void =>
  void process.stdout.write(process.stdout.isTTY ? printable(text) : text);

export async function saveFile(file: string, text: string, overwrite?: boolean): Promise<void> {
  await writeFile(file, text, { flag: overwrite ? 'w' : 'wx' }).catch(({ code, message }: NodeJS.ErrnoException) => {
    throw new Refusal(
      'invalid',
      code === 'EEXIST'
        ? `${file} exists. Name another file, or replace it with --force.`
        : `Cannot write ${file}: ${message}`,
    );
  });
}
