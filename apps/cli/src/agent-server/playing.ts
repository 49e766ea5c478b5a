import { Option } from 'commander';
import { Refusal } from '@greenroom/errors';
import type { Schemas } from '@greenroom/sdk';
import { readSuiteFile, type SuiteFile } from '@greenroom/suite-file';
import { connected, type Connection } from '../connect.ts';
import { shellWord, type StoreOptions } from '../options.ts';

/** The label of a run whose agent was a function. Its value names the test runner. */
export const TEST_RUNNER_LABEL = 'test-runner';

export interface StartFlags {
  start?: string;
}

/** For the commands that play a stored run. Nothing that is stored may choose a command, so the user names the file. */
export const startOption = () => new Option('--start <file>', "start the agent with this suite file's `agentServer`");

/** The option as it goes in a command that is suggested to the user. */
export const startArgument = ({ start }: StartFlags): string => (start ? ` --start ${shellWord(start)}` : '');

export async function fileToStart({ start }: StartFlags): Promise<SuiteFile | undefined> {
  if (start === undefined) return undefined;
  const file = await readSuiteFile(start, process.env);
  if (!file.agentServer) throw file.locate([{ path: [], message: '--start needs a file that has an `agentServer`.' }]);
  return file;
}

export function refuseIfFunction({ labels }: Schemas['Run']): void {
  if (labels[TEST_RUNNER_LABEL])
    throw new Refusal('invalid', "This run's agent was a function in a test's process. Run that test again instead.");
}

/** `connected`, for work that talks to the agent. The work calls `startAgent` once it knows that it needs to. */
export async function playing<T>(
  flags: StoreOptions,
  file: SuiteFile | undefined,
  work: (connection: Connection, startAgent: () => Promise<void>) => Promise<T>,
): Promise<T> {
  if (file?.isFunction) {
    const message = 'This agent is a function, so run the suite from Jest, Vitest or pytest.';
    throw file.locate([{ path: ['agent', 'type'], message }]);
  }
  let stopAgent: (() => Promise<void>) | undefined;
  try {
    return await connected(flags, (connection) =>
      work(connection, async () => {
        if (!file?.agentServer) return;
        const { startAgent } = await import('./start-agent.ts');
        const publicUrl = process.env.GREENROOM_PUBLIC_URL?.trim().replace(/\/+$/, '');
        stopAgent = await startAgent(file, publicUrl || connection.server.url);
      }),
    );
  } finally {
    // Only after the services have stopped, or an interrupted run would record the agent's end as an outage.
    await stopAgent?.();
  }
}
