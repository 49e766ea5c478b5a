import { Option, type Command } from 'commander';
import type { RunOptions } from '@greenroom/contracts';
import { Refusal } from '@greenroom/errors';
import { body } from '@greenroom/sdk';
import type { SuiteFile } from '@greenroom/suite-file';
import { playing } from '../../agent-server/playing.ts';
import { example } from '../../help.ts';
import { pushFile } from '../catalog/push-file.ts';
import { followAndReport } from './follow-run.ts';
import { printEstimate, playOptionsOf, withPlayOptions, type PlayFlags } from './play-options.ts';
import { withReportOptions, type ReportOptions } from './report-options.ts';
import { readRunnableFile } from './suite-files.ts';

interface RunFlags extends PlayFlags, ReportOptions {
  detach?: boolean;
  watch?: boolean;
}

export function addRunCommand(program: Command): void {
  const command = program
    .command('run')
    .description('save a suite file and run its scenarios')
    .argument('<file>', 'a YAML or JSON suite')
    .option('--detach', "on a server: print the run's id and leave it running")
    .addOption(
      new Option('--watch', 'keep running, and play what each edit changes').conflicts(['detach', 'estimate']),
    );
  withReportOptions(withPlayOptions(command))
    .addHelpText(
      'after',
      example('greenroom run suite.yaml', 'greenroom run suite.yaml --group Refunds --full --json report.json'),
    )
    .action(run);
}

async function run(path: string, flags: RunFlags): Promise<void> {
  const options = playOptionsOf(flags);
  if (!flags.watch) return play(await readRunnableFile(path, options), options, flags);
  const { watch } = await import('./watch.ts');
  await watch(path, options, async (file, selection) => {
    await play(file, selection, flags);
    return !wasInterrupted();
  });
}

/** A signal leaves the exit code that a shell would give it. */
const wasInterrupted = () => Number(process.exitCode) > 128;

async function play(file: SuiteFile, options: RunOptions, flags: RunFlags): Promise<void> {
  if (flags.detach && file.agentServer)
    throw new Refusal('invalid', 'The agent of `agentServer` stops with this command, so --detach cannot be used.');

  await playing(flags, file, async (connection, startAgent) => {
    const { client } = connection;
    if (flags.detach && !connection.isRemote)
      throw new Refusal('invalid', '--detach needs a server. Set GREENROOM_URL.');
    const { id: suiteId, revision, agentRevision } = await pushFile(client, file);

    const request = { params: { path: { suiteId } }, body: { ...options, revision, agentRevision } };
    const estimate = await body(client.POST('/v1/suites/{suiteId}/estimate', request));
    printEstimate(file.suite.name, estimate, flags);
    if (flags.estimate) return;

    await startAgent();
    const started = await body(client.POST('/v1/suites/{suiteId}/runs', request));
    if (flags.detach) return console.log(started.id);
    await followAndReport(connection, started, { ...flags, start: file.agentServer && file.path });
  });
}
