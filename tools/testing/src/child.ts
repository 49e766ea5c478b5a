import { spawn, spawnSync, type ChildProcess } from 'node:child_process';
import { EventEmitter, once } from 'node:events';

/** A variable that is `undefined` is left unset. */
export type Environment = Record<string, string | undefined>;

export interface ChildOptions {
  cwd?: string;
  env?: Environment;
  /** All of its standard input. */
  input?: string;
}

export interface Exit {
  /** Null when a signal ended the process. */
  code: number | null;
  stdout: string;
  stderr: string;
}

// A watchdog ends the program's own process group when pipe 3 closes, as it does however this process dies.
const WATCHED = '(read -r _ <&3; kill -9 0) >/dev/null 2>&1 & exec "$@" 3<&-';

/** A program that cannot outlive the process that started it. */
export class Child {
  stdout = '';
  stderr = '';
  readonly exited: Promise<Exit>;
  private readonly process: ChildProcess;
  private readonly output = new EventEmitter();

  constructor(
    private readonly command: string,
    args: readonly string[],
    { input, ...options }: ChildOptions = {},
  ) {
    this.process = spawn('/bin/sh', ['-c', WATCHED, 'sh', command, ...args], {
      ...options,
      detached: true,
      stdio: [input === undefined ? 'ignore' : 'pipe', 'pipe', 'pipe', 'pipe'],
    });
    this.process.stdin?.end(input);
    for (const name of ['stdout', 'stderr'] as const) {
      this.process[name]?.setEncoding('utf8').on('data', (text: string) => {
        this[name] += text;
        this.output.emit('text', text);
      });
    }
    this.process.on('exit', () => this.process.stdio[3]?.destroy());
    this.exited = once(this.process, 'close').then(([code]) => ({
      code: code as number | null,
      stdout: this.stdout,
      stderr: this.stderr,
    }));
  }

  get pid(): number | undefined {
    return this.process.pid;
  }

  get isRunning(): boolean {
    return this.process.exitCode === null && this.process.signalCode === null;
  }

  onOutput(listener: (text: string) => void): void {
    this.output.on('text', listener);
  }

  /** Waits until either output holds the pattern. Fails, showing all the output, if the program ends first. */
  async printed(pattern: RegExp): Promise<RegExpExecArray> {
    for (let hasEnded = false; ;) {
      const match = pattern.exec(this.stdout) ?? pattern.exec(this.stderr);
      if (match) return match;
      if (hasEnded) throw new Error(`${this.command} ended without printing ${pattern}:\n${this.stdout}${this.stderr}`);
      hasEnded = await Promise.race([once(this.output, 'text').then(() => false), this.exited.then(() => true)]);
    }
  }

  signal(signal: NodeJS.Signals): void {
    this.process.kill(signal);
  }

  /** Sends the signal and waits for the end. */
  kill(signal: NodeJS.Signals = 'SIGKILL'): Promise<Exit> {
    this.signal(signal);
    return this.exited;
  }
}

/** Whether a process is running. One that has ended, but that nothing has waited for, is not. */
export function isAlive(pid: number): boolean {
  const { stdout, error } = spawnSync('ps', ['-o', 'stat=', '-p', String(pid)], { encoding: 'utf8' });
  if (error) throw error;
  return /^\s*[^\sZ]/.test(stdout);
}
