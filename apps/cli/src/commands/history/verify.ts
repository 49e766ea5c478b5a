import type { Command } from 'commander';
import { Refusal } from '@greenroom/errors';
import { COMPARISON_VERDICTS, counted, firstOutcomeNote, tally } from '@greenroom/wording';
import { EXIT } from '../../exit-code.ts';
import { example } from '../../help.ts';
import { dataDirOption } from '../../options.ts';
import { mark, noticesOf, partlyCheckedLines, oneLine } from '../runs/terminal.ts';
import { keyOption, signerLine, verifyFile } from './export-file.ts';

export function addVerifyCommand(program: Command): void {
  program
    .command('verify')
    .description("check an export's signature and hashes, and recompute its outcomes, with no server")
    .argument('<file>', 'made by `greenroom export`')
    .addOption(keyOption())
    // Accepted so that a script can give every command the same options.
    .addOption(dataDirOption().hideHelp())
    .addHelpText('after', example('greenroom verify run.jsonl --key greenroom.pub'))
    .action(verify);
}

async function verify(file: string, { key }: { key?: string }): Promise<void> {
  try {
    const verified = await verifyFile(file, { key });
    const { run, header, events, recomputed } = verified;
    const lines = [
      `${mark('passed')} Verified: ${counted(events, 'event')} intact, ${counted(recomputed, 'evaluation')} recomputed.`,
      ...partlyCheckedLines(verified),
      signerLine(verified, key),
      oneLine(`Exported at ${header.exportedAt} by ${header.exportedBy}.`),
      `Run ${run.number} of ${oneLine(run.suiteName)} (${run.id}): ${tally(run.counts)}.`,
      run.verdict &&
        `It is a comparison, recorded as "${COMPARISON_VERDICTS[run.verdict]}". That verdict was not recomputed: \`greenroom open\` the file, and any baseline, and \`greenroom comparison\` works it out.`,
      run.passedAfterRecovery && `${run.passedAfterRecovery} passed only after recovery.`,
      firstOutcomeNote(run),
      run.stop && `Stopped early: ${oneLine(run.stop.message, 400)}`,
      ...noticesOf(run),
    ];
    console.log(lines.filter(Boolean).join('\n'));
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const problems = error.problems.map(({ path, message }) => `  ${oneLine([...path, message].join(': '), 400)}`);
    console.error([`${mark('failed')} Not verified. ${oneLine(error.message, 600)}`, ...problems].join('\n'));
    process.exitCode = EXIT.failed;
  }
}
