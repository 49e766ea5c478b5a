import { existsSync } from 'node:fs';
import { Option } from 'commander';
import { Refusal } from '@greenroom/errors';
import type { Greenroom, Schemas } from '@greenroom/sdk';
import { inputFile } from '../../files/outputs.ts';
import { openFile } from '../history/open.ts';
import { findRun } from '../runs/find-run.ts';

export interface BaselineFlags {
  baseline?: string;
  key?: string;
}

export const baselineOption = () =>
  new Option('--baseline <run>', "an exported run's file, or a run's id").argParser(inputFile);

export async function baselineRun(
  client: Greenroom,
  { baseline, key }: BaselineFlags,
): Promise<Schemas['Run'] | undefined> {
  if (baseline === '') throw new Refusal('invalid', "--baseline is empty. Give an export's file or a run's id.");
  // A run's id has no dot or slash, so a misspelt file is reported as a file.
  if (baseline && (existsSync(baseline) || /[./\\]/.test(baseline))) return openFile(client, baseline, key);
  if (key) throw new Refusal('invalid', '--key checks the signer of a file, and --baseline names none.');
  return baseline === undefined ? undefined : findRun(client, baseline);
}
