import { InvalidArgumentError, Option } from 'commander';

export interface StoreOptions {
  dataDir: string;
}

export const dataDirOption = () =>
  new Option('--data-dir <dir>', 'where suites and runs are kept; ignored when GREENROOM_URL is set').default(
    '.greenroom',
  );

export const wholeNumber = (min: number) => (text: string) => {
  if (!/^\d+$/.test(text) || Number(text) < min) throw new InvalidArgumentError(`Give a whole number, ${min} or more.`);
  return Number(text);
};

/** Lets an option be given several times. */
export const collect = (value: string, earlier: string[] = []) => [...earlier, value];
