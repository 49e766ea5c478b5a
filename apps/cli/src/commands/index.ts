import type { Command } from 'commander';
import { addKeysCommand } from './access/keys.ts';
import { addSecretsCommand } from './access/secrets.ts';
import { addSignInCommand } from './access/sign-in.ts';
import { addTenantsCommand } from './access/tenants.ts';
import { addUsageCommand } from './access/usage.ts';
import { addChatCommand } from './agents/chat.ts';
import { addCheckCommand } from './agents/check.ts';
import { addFileCommands } from './catalog/files.ts';
import { addImportCommand } from './catalog/import.ts';
import { addPrepareCommand } from './catalog/prepare.ts';
import { addSuiteCommands } from './catalog/suites.ts';
import { addCompareCommands } from './comparing/compare.ts';
import { addPointCommands } from './comparing/point.ts';
import { addAuditCommand } from './history/audit.ts';
import { addExportCommands } from './history/export.ts';
import { addForkCommand } from './history/fork.ts';
import { addHistoryCommand } from './history/history.ts';
import { addOpenCommand } from './history/open.ts';
import { addRebuildCommand } from './history/rebuild.ts';
import { addReplayCommand } from './history/replay.ts';
import { addVerifyCommand } from './history/verify.ts';
import { addGradeCommand } from './judging/grade.ts';
import { addReviewCommands } from './judging/review.ts';
import { addBackupCommand } from './operations/backup.ts';
import { addEraseCommands } from './operations/erase.ts';
import { addMasterKeyCommands } from './operations/master-key.ts';
import { addOpenApiCommand } from './operations/openapi.ts';
import { addServeCommand } from './operations/serve.ts';
import { addFollowCommands } from './runs/follow-commands.ts';
import { addListRunsCommand } from './runs/list-runs.ts';
import { addRetryAndRescoreCommands } from './runs/retry-rescore.ts';
import { addRunCommand } from './runs/run.ts';
import { addShowCommand } from './runs/show.ts';
import { addTestRunnerCommand } from './test-runner/test-runner.ts';

/** Every command, under its heading in `greenroom --help` and in that order. */
const GROUPS = {
  'Running:': [addRunCommand, addFollowCommands, addListRunsCommand, addShowCommand, addRetryAndRescoreCommands],
  'Writing tests:': [addFileCommands, addImportCommand, addPrepareCommand, addSuiteCommands],
  'Connecting an agent:': [addCheckCommand, addChatCommand],
  'Comparing versions:': [addPointCommands, addCompareCommands],
  'Measuring the judge:': [addReviewCommands, addGradeCommand],
  'Audit and replay:': [
    addReplayCommand,
    addForkCommand,
    addExportCommands,
    addVerifyCommand,
    addOpenCommand,
    addAuditCommand,
    addHistoryCommand,
    addRebuildCommand,
  ],
  'Operating:': [addServeCommand, addBackupCommand, addMasterKeyCommands, addEraseCommands, addOpenApiCommand],
  'Access:': [addSignInCommand, addKeysCommand, addSecretsCommand, addTenantsCommand, addUsageCommand],
};

export function addCommands(program: Command): void {
  for (const [heading, adders] of Object.entries(GROUPS)) {
    program.commandsGroup(heading);
    for (const add of adders) add(program);
  }
  addTestRunnerCommand(program);
}
