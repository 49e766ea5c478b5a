import type { Command } from 'commander';
import { loadImporter } from '@greenroom/suite-file';
import { collect } from '../../options.ts';

export interface CriteriaOptions {
  criterion?: string[];
  criteria?: string;
}

export const withCriteriaOptions = (command: Command): Command =>
  command
    .option('--criterion <text>', 'judge every conversation by this too; may be repeated', collect)
    .option('--criteria <file>', 'the same for a YAML or JSON list of criteria, which may have checks');

export async function criteriaOf({ criterion = [], criteria }: CriteriaOptions): Promise<object[]> {
  const listed = criteria ? await (await loadImporter()).readCriteria(criteria) : [];
  return [...listed, ...criterion.map((text) => ({ text }))];
}
