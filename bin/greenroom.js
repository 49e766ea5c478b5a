#!/usr/bin/env node
// Starts the CLI. On a Node older than 24 it hands over to a Node 24 of its own.
import module from 'node:module';

if (Number.parseInt(process.versions.node) >= 24) {
  module.enableCompileCache(`${import.meta.dirname}/../dist/cli/.cache`);
  if (process.channel) {
    // The parent is the launcher below. If it is killed, the channel closes, and this process must not outlive it.
    process.on('disconnect', () => process.kill(process.pid, 'SIGKILL'));
    process.channel.unref();
  }
  await import(new URL('../dist/cli/main.js', import.meta.url).href);
} else {
  const { spawn } = await import('node:child_process');
  const { findOrInstallNode } = await import('./node/install.js');
  const child = spawn(findOrInstallNode(), process.argv.slice(1), { stdio: ['inherit', 'inherit', 'inherit', 'ipc'] });
  for (const signal of /** @type {const} */ (['SIGINT', 'SIGTERM', 'SIGHUP'])) {
    process.on(signal, () => child.kill(signal));
  }
  child.on('exit', (code, signal) => {
    if (!signal) process.exit(code);
    process.removeAllListeners(signal);
    process.kill(process.pid, signal);
  });
}
