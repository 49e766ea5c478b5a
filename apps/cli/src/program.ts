import { Refusal } from '@greenroom/errors';
import { printable } from '@greenroom/reports';
import { GreenroomError } from '@greenroom/sdk';
import { Command, CommanderError } from 'commander';
import { addAccessCommands } from './commands/access/index.ts';
import { addAgentCommands } from './commands/agents/index.ts';
import { addCatalogCommands } from './commands/catalog/index.ts';
import { addComparingCommands } from './commands/comparing/index.ts';
import { addHistoryCommands } from './commands/history/index.ts';
import { addJudgingCommands } from './commands/judging/index.ts';
import { addOperationsCommands } from './commands/operations/index.ts';
import { addRunCommands } from './commands/runs/index.ts';
import { EXIT } from './exit-code.ts';
import { example } from './help.ts';
import manifest from '#manifest' with { type: 'json' };

const program = new Command('greenroom')
  .description(manifest.description)
  .version(manifest.version)
  .configureHelp({ subcommandTerm: (command) => command.name() })
  .helpCommand(false)
  .addHelpText('after', example('greenroom init', 'greenroom run suite.yaml', 'greenroom run --help'))
  .exitOverride();

addRunCommands(program.commandsGroup('Running:'));
addCatalogCommands(program.commandsGroup('Writing tests:'));
addAgentCommands(program.commandsGroup('Connecting an agent:'));
addComparingCommands(program.commandsGroup('Comparing versions:'));
addJudgingCommands(program.commandsGroup('Measuring the judge:'));
addHistoryCommands(program.commandsGroup('Audit and replay:'));
addOperationsCommands(program.commandsGroup('Operating:'));
addAccessCommands(program.commandsGroup('Access:'));

try {
  await program.parseAsync();
} catch (error) {
  process.exitCode = explain(error);
}
// Idle keep-alive sockets and abandoned calls must not hold the process open, but piped output must drain first.
process.stdout.write('', () => process.stderr.write('', () => process.exit()));

function explain(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode && EXIT.badInput;
  if (error instanceof Refusal || error instanceof GreenroomError) {
    const lines = error.problems.map(({ path, message }) => `  ${path.length ? `${path.join('.')}: ` : ''}${message}`);
    console.error(printable([error.message, ...lines].join('\n')));
    const isOutage = error instanceof Refusal ? error.kind === 'unavailable' : error.status >= 500;
    return isOutage ? EXIT.unresolved : EXIT.badInput;
  }
  console.error(error);
  return EXIT.unresolved;
}
