import { InvalidArgumentError, Option } from 'commander';

export interface StoreOptions {
  dataDir: string;
}

export const DEFAULT_DATA_DIR = '.greenroom';

export const dataDirOption = () =>
  new Option('--data-dir <dir>', 'where suites and runs are kept; ignored when GREENROOM_URL is set').default(
    DEFAULT_DATA_DIR,
  );

export const wholeNumber = (min: number) => (text: string) => {
  if (!/^\d+$/.test(text) || Number(text) < min) throw new InvalidArgumentError(`Give a whole number, ${min} or more.`);
  return Number(text);
};

export function amount(text: string): number {
  if (!/^\d+(\.\d+)?$/.test(text)) throw new InvalidArgumentError('Give a number, such as 12.50.');
  return Number(text);
}

/** A path as one word of a command that is suggested to the user. */
export const shellWord = (text: string): string =>
  /^[\w./-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;

/** Lets an option be given several times. */
export const collect = (value: string, earlier: string[] = []) => [...earlier, value];
