import { readFileSync } from 'node:fs';
import type { Command } from 'commander';
import { Checkpoint } from '@greenroom/contracts';
import { Refusal } from '@greenroom/errors';
import { body, type Schemas } from '@greenroom/sdk';
import { validated } from '@greenroom/validation';
import { counted } from '@greenroom/wording';
import { connected, refuseMissingFolder } from '../../connect.ts';
import { EXIT } from '../../exit-code.ts';
import { inputFile, newFile } from '../../files/outputs.ts';
import { writeOutput } from '../../files/write-output.ts';
import { example } from '../../help.ts';
import { dataDirOption, type StoreOptions } from '../../options.ts';
import { mark, oneLine } from '../runs/terminal.ts';
import { unreadable } from './export-file.ts';

export function addAuditCommand(program: Command): void {
  program
    .command('audit')
    .description('check that nothing in the whole log was changed, cut or removed')
    .option('--checkpoint <file>', 'also check the log against this earlier checkpoint', inputFile)
    .option('--out <file>', 'if all is sound, write a signed checkpoint to this new file', newFile)
    .addOption(dataDirOption())
    .addHelpText('after', example('greenroom audit --checkpoint june.json --out july.json'))
    .action(audit);
}

async function audit(options: StoreOptions & { checkpoint?: string; out?: string }): Promise<void> {
  refuseMissingFolder(options);
  const since = options.checkpoint === undefined ? undefined : readCheckpoint(options.checkpoint);
  const report = await connected(options, ({ client }) =>
    body(client.POST('/v1/audits', { body: { checkpoint: since } })),
  );
  console.log(reportLines(report, since).filter(Boolean).join('\n'));
  if (!report.checkpoint) process.exitCode = EXIT.failed;
  else if (options.out) {
    await writeOutput(options.out, `${JSON.stringify(report.checkpoint, null, 2)}\n`, { replace: false });
    console.log(`Wrote ${options.out}. Keep it where those who can write to the database cannot.`);
  }
}

function readCheckpoint(file: string): Checkpoint {
  try {
    return validated(Checkpoint, JSON.parse(readFileSync(file, 'utf8').trim()));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).syscall) throw unreadable(file, error);
    throw new Refusal('invalid', `${file} is not a checkpoint. Give a file that \`greenroom audit --out\` wrote.`);
  }
}

function reportLines(report: Schemas['AuditReport'], since?: Checkpoint) {
  const { outcome, events, streams, tenants, erasures, unsignedErasures, damaged, findings, notes } = report;
  const size = `${counted(events, 'event')} in ${counted(streams, 'stream')} of ${counted(tenants, 'tenant')}, with ${counted(erasures, 'erasure')}`;
  const line = ({ tenant, stream, message }: Schemas['AuditFinding']) =>
    `  ${oneLine(`${tenant} ${stream}: ${message}`, 500)}`;
  if (outcome === 'failed')
    return [
      `${mark('failed')} The log is damaged in ${counted(damaged, 'stream')}. Checked ${size}.`,
      ...findings.map(line),
    ];
  return [
    `${mark('passed')} The log is sound: ${size}.`,
    since
      ? `All that it held at ${oneLine(since.takenAt)} is unchanged, or was erased with a signed tombstone.`
      : 'No checkpoint was given, so a log that was consistently rewritten or rolled back would pass too.',
    unsignedErasures > 0 &&
      `Taken on trust: ${counted(unsignedErasures, 'unsigned erasure')} from before the first audit.`,
    notes.length > 0 && 'These runs took a number and left no other trace, as when a process dies just then:',
    ...notes.map(line),
  ];
}
