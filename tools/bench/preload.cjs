// Loaded into every measured process. It refuses connections to any host but 127.0.0.1, before a DNS look-up, since
// promptfoo calls home even with its telemetry off. On exit it records the CPU time and peak memory of all threads.
const { appendFileSync, readFileSync } = require('node:fs');
const { Socket } = require('node:net');
const { isMainThread } = require('node:worker_threads');

const record = (/** @type {string} */ file, /** @type {string} */ line) =>
  appendFileSync(`${process.env.BENCH_DIR}/${file}`, `${line}\n`);

const connect = Reflect.get(Socket.prototype, 'connect');
Socket.prototype.connect = function (/** @type {unknown[]} */ ...args) {
  const [target] = args.flat();
  const host = typeof target === 'object' && target && 'host' in target ? target.host : args[1];
  if (typeof host !== 'string' || host === '127.0.0.1') return Reflect.apply(connect, this, args);
  record('refused.txt', host);
  Object.assign(this, { connecting: true });
  process.nextTick(() => this.destroy(new Error(`Loopback only: refused ${host}.`)));
  return this;
};

function usage() {
  const usage = process.resourceUsage();
  if (process.platform !== 'linux') return usage;
  // There `maxRSS` starts at the size of the process that forked this one.
  return { ...usage, maxRSS: Number(/VmHWM:\s*(\d+)/.exec(readFileSync('/proc/self/status', 'utf8'))?.[1]) };
}

if (isMainThread) process.on('exit', () => record('usage.jsonl', JSON.stringify(usage())));
