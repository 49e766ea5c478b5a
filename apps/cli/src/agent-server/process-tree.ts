import { spawn, spawnSync, type SpawnOptions } from 'node:child_process';
import { once } from 'node:events';
import type { Readable } from 'node:stream';
import { setTimeout } from 'node:timers/promises';

const GRACE_SECONDS = 3;

// The command gets a process group of its own, with a watchdog in it. Pipe 3 closes however this process dies, even by
// SIGKILL, and the watchdog then ends the group.
const WATCHED = `(trap '' TERM; read -r _ <&3; kill -s TERM 0; sleep ${GRACE_SECONDS}; kill -s KILL 0) >/dev/null 2>&1 &
exec /bin/sh -c "$1" 3<&-`;

export interface ProcessTree {
  stdout: Readable;
  stderr: Readable;
  /** How the command ended, such as `exit code 1`. */
  ended: Promise<string>;
  /** Asks the command and all that it started to stop, and kills what has not after a few seconds. */
  stop(): Promise<void>;
}

/** Runs a shell command that cannot outlive this process. */
export function startProcessTree(command: string, options: Pick<SpawnOptions, 'cwd' | 'env'>): ProcessTree {
  const isWindows = process.platform === 'win32';
  // Standard input stays open, since some development servers stop when it ends.
  const child = isWindows
    ? spawn(command, { ...options, shell: true })
    : spawn('/bin/sh', ['-c', WATCHED, 'sh', command], { ...options, detached: true, stdio: Array(4).fill('pipe') });
  const { stdout, stderr } = child as { stdout: Readable; stderr: Readable };
  // What the command starts inherits its output, so that closes when the last of them has ended.
  const silent = Promise.allSettled([once(stdout, 'close'), once(stderr, 'close')]);
  const exited = once(child, 'exit').then(
    ([code, signal]) => (signal ? `signal ${signal}` : `exit code ${code}`),
    (error: Error) => error.message,
  );
  const signalGroup = (signal: NodeJS.Signals) => {
    try {
      process.kill(-child.pid!, signal);
    } catch {
      // The group has already gone.
    }
  };

  return {
    stdout,
    stderr,
    // Its last words may still be in the pipes.
    ended: exited.then((how) => Promise.race([silent, setTimeout(100)]).then(() => how)),
    async stop() {
      if (!child.pid) return;
      if (isWindows) return void spawnSync('taskkill', ['/pid', String(child.pid), '/T', '/F']);
      signalGroup('SIGTERM');
      await Promise.race([Promise.all([exited, silent]), setTimeout(GRACE_SECONDS * 1000)]);
      signalGroup('SIGKILL');
      await exited;
    },
  };
}
