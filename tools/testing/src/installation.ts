import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { ServiceName } from '@greenroom/contracts';
import { greenroom, type Greenroom } from '@greenroom/sdk';
import type { Child, Environment, Exit } from './child.ts';
import { Cluster, type ClusterOptions } from './cluster.ts';
import { ServeProcess, startGreenroom } from './greenroom-process.ts';
import { freePort, removeFolder, tempFolder } from './scratch.ts';

export const MODES = ['embedded', 'cluster'] as const;
export type Mode = (typeof MODES)[number];

export type InstallationOptions = Partial<Pick<ClusterOptions, 'env' | 'replicas'>>;

/** The fixed part of the `--json` report. */
export interface RunReport {
  runId: string;
  outcome: string;
  counts: { passed: number; failed: number; unresolved: number };
  conversations: {
    scenarioId: string;
    style: string;
    channel: string;
    outcome: string;
    attempts: {
      outcome: string;
      endReason?: string;
      criteria: { id: string; outcome: string; score?: number | null; reasoning?: string }[];
      transcript: { role: string; text?: string }[];
    }[];
  }[];
}

/** A Greenroom of its own in a temporary folder, driven from outside as its users drive it. */
export class Installation {
  /** The operator's key. */
  readonly key = randomBytes(24).toString('hex');
  /** Given to each command, and to the embedded server, when it starts. */
  readonly env: Environment = {};
  private readonly commands: Child[] = [];
  private embedded?: ServeProcess;
  private clustered?: Cluster;
  private madeFolder?: string;
  private files = 0;

  constructor(readonly mode: Mode) {}

  async open({ env, replicas }: InstallationOptions = {}): Promise<this> {
    Object.assign(this.env, { GREENROOM_ADMIN_KEY: this.key }, env);
    if (this.mode === 'cluster') {
      const clusterEnv = { GREENROOM_MASTER_KEY: randomBytes(24).toString('hex'), ...this.env };
      this.clustered = await Cluster.start(this.path('cluster'), { env: clusterEnv, replicas });
    }
    return this;
  }

  /** The CLI's working folder. Embedded, it holds the data folder `.greenroom`. */
  get folder(): string {
    return (this.madeFolder ??= tempFolder());
  }

  get cluster(): Cluster {
    if (!this.clustered) throw new Error('Only an open installation in cluster mode has a cluster.');
    return this.clustered;
  }

  /** The API as the operator. Embedded, this starts `greenroom serve`, and commands then go through it too. */
  async serve(): Promise<{ url: string; key: string; client: Greenroom }> {
    if (!this.clustered) this.embedded ??= new ServeProcess(await freePort(), [], { cwd: this.folder, env: this.env });
    const gateway = this.service('gateway');
    await gateway.start();
    return { url: gateway.url, key: this.key, client: greenroom({ url: gateway.url, key: this.key }) };
  }

  /** The process that runs a service, to kill or restart it. Embedded, the one server runs them all. */
  service(name: ServiceName, replica = 0): ServeProcess {
    return this.embedded ?? this.cluster.service(name, replica);
  }

  /** Starts a command, to watch or interrupt it. */
  start(args: readonly string[], env: Environment = {}, input?: string): Child {
    const url = this.clustered || this.embedded?.child.isRunning ? this.service('gateway').url : undefined;
    const remote = url && { GREENROOM_URL: url, GREENROOM_API_KEY: this.key };
    const command = startGreenroom(args, { cwd: this.folder, env: { ...this.env, ...remote, ...env }, input });
    this.commands.push(command);
    return command;
  }

  cli(...args: string[]): Promise<Exit> {
    return this.start(args).exited;
  }

  /** Runs a suite, given as an object or as the text of a YAML file. */
  run<Report = RunReport>(suite: object | string, ...args: string[]): Promise<Exit & { report: Report }> {
    const file = this.write(`suite-${++this.files}.${typeof suite === 'string' ? 'yaml' : 'json'}`, suite);
    return this.reported<Report>('run', file, ...args);
  }

  /** Runs a command that takes `--json FILE`. If it wrote no report, using `report` fails with what it printed. */
  async reported<Report = RunReport>(...args: string[]): Promise<Exit & { report: Report }> {
    const file = this.path(`report-${++this.files}.json`);
    const exit = await this.cli(...args, '--json', file);
    const report = () => {
      if (existsSync(file)) return JSON.parse(readFileSync(file, 'utf8')) as Report;
      throw new Error(`No report was written. Exit ${exit.code}:\n${exit.stdout}${exit.stderr}`);
    };
    return Object.defineProperty(exit, 'report', { get: report }) as Exit & { report: Report };
  }

  path(name: string): string {
    return join(this.folder, name);
  }

  /** Writes a file in the working folder, an object as JSON, and gives its name back. */
  write(name: string, content: string | Uint8Array | object): string {
    const isBytes = typeof content === 'string' || ArrayBuffer.isView(content);
    mkdirSync(dirname(this.path(name)), { recursive: true });
    writeFileSync(this.path(name), isBytes ? (content as Uint8Array) : JSON.stringify(content, null, 2));
    return name;
  }

  read(name: string): string {
    return readFileSync(this.path(name), 'utf8');
  }

  /** What the servers have logged since each last started. */
  logs(): string {
    const servers = this.clustered?.processes.map(({ process }) => process) ?? [this.embedded];
    return servers.map((server) => server?.child.stderr ?? '').join('');
  }

  async close(): Promise<void> {
    const commands = this.commands.map((command) => command.kill());
    await Promise.all([...commands, this.embedded?.kill(), this.clustered?.stop()]);
    await removeFolder(this.folder);
  }
}
