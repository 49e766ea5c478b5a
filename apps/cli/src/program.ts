import { Refusal } from '@greenroom/errors';
import { GreenroomError } from '@greenroom/sdk';
import { Command, CommanderError } from 'commander';
import { errorText } from './error-text.ts';
import { EXIT } from './exit-code.ts';
import { checkOutputs } from './files/outputs.ts';
import { example } from './help.ts';
import manifest from '#manifest' with { type: 'json' };
import { addCommands } from './commands/index.ts';

const program = new Command('greenroom')
  .description(manifest.description)
  .version(manifest.version)
  .configureHelp({ subcommandTerm: (command) => command.name() })
  .helpCommand(false)
  .addHelpText('after', example('greenroom init', 'greenroom run suite.yaml', 'greenroom run --help'))
  .hook('preAction', (_, command) => checkOutputs(command))
  .exitOverride();

addCommands(program);

// A reader such as `head` may close the pipe early. The command still finishes, and exits with its own code.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

try {
  await program.parseAsync();
} catch (error) {
  process.exitCode = reportError(error);
}
// Idle keep-alive sockets and abandoned calls must not hold the process open, but piped output must drain first.
process.stdout.write('', () => process.stderr.write('', () => process.exit()));

/** Prints the error, and returns the exit code for it. */
function reportError(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode && EXIT.badInput;
  console.error(errorText(error));
  const isBadInput =
    error instanceof Refusal ? error.kind !== 'unavailable' : error instanceof GreenroomError && error.status < 500;
  return isBadInput ? EXIT.badInput : EXIT.unresolved;
}
