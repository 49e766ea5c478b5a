// Checks where a command will write before it starts, so that a bad path loses nothing and wastes no paid run.
import { accessSync, constants, existsSync, mkdirSync, readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { Command } from 'commander';
import { Refusal } from '@greenroom/errors';
import { isSameFile, isSamePath, realPathOf, statOf } from './identity.ts';
import { isStream } from './write-output.ts';

const STORE_FILE = /^(greenroom\.db(-wal|-shm|-journal)?|master\.key|server\.json)$/i;

// An argument or option declares what it does with its file by having one of these as its parser.
/** A file that the command writes, and may replace. */
export const outputFile = (path: string): string => path;
/** A file that the command writes, and replaces only with `--force`. */
export const newFile = (path: string): string => path;
/** A file that the command may read. Any other parameter that is shown as `<file>` counts as one too. */
export const inputFile = (path: string): string => path;

/** What the running command has read so far, and what it will write. */
const inputs: string[] = [];
let outputs: string[] = [];

function filesOf(command: Command) {
  const parameters = [
    ...command.registeredArguments.map((argument, index) => ({
      parser: argument.parseArg,
      isFile: argument.name() === 'file',
      path: command.processedArgs[index] as unknown,
    })),
    ...command.options.map((option) => ({
      parser: option.parseArg,
      isFile: option.flags.endsWith('<file>'),
      path: command.getOptionValue(option.attributeName()) as unknown,
    })),
  ];
  return parameters.flatMap(({ parser, isFile, path }) => {
    const isOutput = parser === outputFile || parser === newFile;
    const isGiven = typeof path === 'string' && (isFile || isOutput || parser === inputFile);
    return isGiven ? { path, isOutput, isNew: parser === newFile } : [];
  });
}

/** Whether it is a file that Greenroom keeps in this data folder, or in any other. */
function belongsToStore(path: string, dataDir: string): boolean {
  const real = realPathOf(path);
  const folder = dirname(real);
  if (STORE_FILE.test(basename(real)) && (isSamePath(folder, dataDir) || existsSync(join(folder, 'greenroom.db'))))
    return true;
  const names = statOf(dataDir)?.isDirectory() ? readdirSync(dataDir) : [];
  return names.some((name) => STORE_FILE.test(name) && isSameFile(statOf(path), statOf(join(dataDir, name))));
}

/** Turns a failure of the file system into a refusal that names the file. */
function checking(path: string, check: () => void): void {
  try {
    check();
  } catch (error) {
    if (error instanceof Refusal) throw error;
    throw new Refusal('invalid', `${path} cannot be written (${(error as NodeJS.ErrnoException).code}).`);
  }
}

const refusal = (path: string, reason: string) => new Refusal('invalid', `${path} ${reason}. Name another file.`);

/** Also makes the file's folder. */
export function refuseUnwritable(path: string): void {
  if (isStream(path)) return;
  if (!path || /[/\\]$/.test(path) || statOf(path)?.isDirectory())
    throw new Refusal('invalid', `${path || '.'} is a folder. Name a file.`);
  checking(path, () => {
    const file = realPathOf(path);
    mkdirSync(dirname(file), { recursive: true });
    accessSync(existsSync(file) ? file : dirname(file), constants.W_OK);
  });
}

/** Refuses to go on if the command would write over one of these files, which it reads. */
export function protectInputs(paths: string[]): void {
  inputs.push(...paths);
  const files = inputs.map(statOf).filter((file) => file?.isFile());
  const output = outputs.find((path) => files.some((file) => isSameFile(file, statOf(path))));
  if (output) throw refusal(output, 'is read by this command, and would be overwritten');
}

/** Runs before every command. */
export function checkOutputs(command: Command): void {
  const files = filesOf(command);
  const written = files.filter(({ isOutput }) => isOutput);
  const { dataDir = '.greenroom', force } = command.opts<{ dataDir?: string; force?: boolean }>();
  outputs = written.map(({ path }) => path);
  protectInputs(files.filter(({ isOutput }) => !isOutput).map(({ path }) => path));

  for (const [index, { path, isNew }] of written.entries()) {
    checking(path, () => {
      const isReplaced = !isStream(path);
      if ((isReplaced || statOf(path)?.isFile()) && belongsToStore(path, dataDir))
        throw refusal(path, "is one of a data folder's own files");
      if (!isReplaced) return;
      if (outputs.slice(0, index).some((other) => isSamePath(path, other)))
        throw refusal(path, 'would be written twice');
      if (!isNew || force || !existsSync(path)) return;
      const advice = command.options.some(({ long }) => long === '--force') ? ', or replace it with --force' : '';
      throw new Refusal('invalid', `${path} exists. Name another file${advice}.`);
    });
  }
  for (const path of outputs) refuseUnwritable(path);
}
