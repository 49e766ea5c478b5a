import { dirname, resolve } from 'node:path';
import { isObject } from '@greenroom/json';
import { Duration, Flag, Nested, OneOf, Text, Texts, Url, validated } from '@greenroom/validation';
import { expandVariables } from './variables.ts';

const OUTPUTS = ['stderr', 'all', 'none'] as const;

/**
 * How the CLI starts a suite's agent. It is deliberately no part of `Suite`: a server refuses the field, so no stored,
 * pulled or exported suite can hold a command.
 */
export class AgentServer {
  @Text({ filled: true, about: 'A shell command that starts the agent and keeps running.' })
  command!: string;

  @Url({ optional: true, about: "An address that answers once the agent is ready. Default: the agent's port." })
  url?: string;

  @Duration({ optional: true, about: 'The longest wait for that. Default: 60s.' })
  timeout?: string;

  @Flag({ optional: true, about: 'Use an agent that is already running there. By default that is an error.' })
  reuse?: boolean;

  @Text({ optional: true, about: "The command's folder, from the suite file's. Default: the suite file's." })
  cwd?: string;

  @Texts({ optional: true, about: 'More environment variables.' })
  env?: Record<string, string>;

  @OneOf(OUTPUTS, { optional: true, about: "Which of the command's output to show. Default: stderr." })
  output?: (typeof OUTPUTS)[number];
}

class Holder {
  @Nested(() => AgentServer, { optional: true })
  agentServer?: AgentServer;
}

export function readAgentServer(
  written: unknown,
  suiteFile: string,
  environment: Record<string, string | undefined>,
): AgentServer | undefined {
  // The shell fills in the command's variables. Doing it here would run their values as code.
  const { command, ...rest } = isObject(written) ? written : {};
  const expanded = expandVariables({ agentServer: rest }, environment) as { agentServer: object };
  const { agentServer } = validated(Holder, {
    agentServer: isObject(written) ? { ...expanded.agentServer, command } : written,
  });
  return agentServer && { ...agentServer, cwd: resolve(dirname(suiteFile), agentServer.cwd ?? '.') };
}
