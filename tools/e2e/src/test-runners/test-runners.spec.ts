import { existsSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, describe, expect, it } from '@jest/globals';
import {
  Child,
  eventually,
  isAlive,
  MODES,
  removeFolder,
  ROOT,
  startGreenroom,
  tempFolder,
  useInstallation,
  withoutOwnSettings,
  type Environment,
  type RunReport,
} from '@greenroom/testing';
import { installPackages, RUNNERS, type Runner } from './runners.ts';

const top = tempFolder();
let folder: string;
beforeAll(() => installPackages(top));
beforeEach(() => void (folder = mkdtempSync(join(top, 'project-'))));
afterAll(() => removeFolder(top));

const scenario = (name: string, script: string[], ...criteria: object[]) => ({ name, script, criteria });
const HELLO = scenario('hello', ['hi'], { says: 'hi' });
const HANGS = scenario('hangs', ['hang'], { neverSays: 'sorry' });
const WAITS = scenario('waits', ['wait'], { says: 'waited' });

const read = (name: string) => (existsSync(join(folder, name)) ? readFileSync(join(folder, name), 'utf8') : '');
const heard = () => read('heard').split('\n').filter(Boolean).sort();
const hears = (...messages: string[]) => eventually(() => expect(heard()).toEqual(messages));
const hostPid = () => (JSON.parse(read('.greenroom/test-host.json')) as { pid: number }).pid;
const cli = (...args: string[]) => startGreenroom(args, { cwd: folder }).exited;
const runCount = async () =>
  (await cli('runs')).stdout
    .trim()
    .split('\n')
    .filter((line) => /Desk/.test(line)).length;

async function latestReport(): Promise<RunReport & { status: string }> {
  const { stderr } = await cli('show', 'latest', '--json', 'report.json');
  return JSON.parse(read('report.json') || stderr) as RunReport & { status: string };
}

function addSuite(runner: Runner, name: string, scenarios: object[], { agent = {}, options = {} } = {}): void {
  const suite = {
    name: `Desk ${name}`,
    agent: { name, type: 'function', toolsMocked: true, tools: [{ name: 'get_order' }], ...agent },
    scenarios,
  };
  writeFileSync(join(folder, `${name}.json`), JSON.stringify(suite, null, 2));
  const [file, text] = runner.testFile(name, options);
  writeFileSync(join(folder, file), text);
}

async function start(runner: Runner, args: string[] = [], more: Environment = {}): Promise<Child> {
  const [program, ...own] = await runner.command();
  const env = { ...withoutOwnSettings(), NO_COLOR: '1', PYTHONPATH: join(ROOT, 'libs/agent-kit-python/src'), ...more };
  return new Child(program!, [...own, ...args], { cwd: folder, env });
}

async function run(...parameters: Parameters<typeof start>) {
  const { code, stdout, stderr } = await (await start(...parameters)).exited;
  return { code, output: stdout + stderr };
}

describe.each(Object.entries(RUNNERS))('%s', (_, runner) => {
  it('makes each scenario a test, and plays those that are selected at once, as one run', async () => {
    addSuite(runner, 'a', [
      scenario('kept history', ['one', 'two'], { says: 'one+one+two' }),
      { ...scenario('kept tool', ['order'], { says: 'saved' }), toolResponses: { get_order: [{ returns: 'saved' }] } },
      scenario('kept first', ['meet'], { says: 'met' }),
      scenario('kept second', ['meet'], { says: 'met' }),
      scenario('kept failing', ['Good day'], { says: 'refund' }),
      scenario('kept throwing', ['throw'], { neverSays: 'sorry' }),
      scenario('kept silent', ['nothing'], { neverSays: 'sorry' }),
      scenario('other', ['unselected'], { says: 'unselected' }),
    ]);
    const { code, output } = await run(runner, [runner.filter, runner.filter === '-t' ? '^desk.*kept' : 'kept']);

    expect({ code, output }).toEqual({ code: 1, output: expect.stringMatching(/3 failed.* 4 passed/) });
    expect(output).toMatch(/Not met: Says "refund"[^]*customer +Good day\s+\d agent +Good day/);
    expect(output).toMatch(/Unresolved: \w+Error: No stock[^]*function threw:[^]*breakDown/);
    expect(output).toContain('The shelf is empty');
    expect(output).toContain('The function must return text');
    expect(heard()).toEqual(['Good day', 'meet', 'meet', 'nothing', 'one', 'order', 'throw', 'two']);
    const report = await latestReport();
    expect(report.counts).toEqual({ passed: 4, failed: 1, unresolved: 2 });
    expect(output).toContain(`greenroom show ${report.runId} 4`);
    expect(JSON.stringify(report)).not.toContain('breakDown');
  });
});

describe.each([
  ['Vitest', RUNNERS.Vitest],
  ['pytest', RUNNERS.pytest],
])('%s', (_, runner) => {
  it('plays test files side by side on one data folder, which is free when they end', async () => {
    for (const name of ['a', 'b', 'c']) addSuite(runner, name, [WAITS]);
    const tests = await start(runner, runner.inParallel);
    await hears('wait', 'wait', 'wait');
    writeFileSync(join(folder, 'go'), '');
    expect(await tests.exited).toMatchObject({ code: 0 });
    expect(await runCount()).toBe(3);
  });

  it('is not green for an empty suite, a mistake in one, or a missing CLI', async () => {
    addSuite(runner, 'a', []);
    addSuite(runner, 'b', [{ ...HELLO, scrip: [] }]);
    const { code, output } = await run(runner);
    expect(code).not.toBe(0);
    expect(output).toMatch(/a\.json:\d+: scenarios: The suite has no scenarios/);
    expect(output).toMatch(/b\.json:\d+: scenarios\[0]\.scrip/);
    const missing = await run(runner, [], { GREENROOM_CLI: join(folder, 'absent') });
    expect([missing.code === 0, missing.output]).toEqual([false, expect.stringContaining('could not be started')]);
  });

  it('fails every test when the engine is killed', async () => {
    addSuite(runner, 'a', [HELLO, HANGS]);
    const tests = await start(runner);
    await hears('hang', 'hi');
    process.kill(hostPid(), 'SIGKILL');
    const { code, stdout, stderr } = await tests.exited;
    expect([code, stdout + stderr]).toEqual([1, expect.stringMatching(/\b2 failed/)]);
    expect(stdout + stderr).toContain('Greenroom ended before it gave results');
  });

  it('cancels the run, and leaves no process, after Ctrl-C', async () => {
    addSuite(runner, 'a', [HANGS]);
    const tests = await start(runner);
    await hears('hang');
    const engine = hostPid();
    process.kill(-tests.pid!, 'SIGINT');
    expect((await tests.exited).code).not.toBe(0);
    await eventually(() => expect(isAlive(engine)).toBe(false));
    expect(await latestReport()).toMatchObject({ status: 'finished', outcome: 'unresolved' });
  });
});

describe('pytest with plugins', () => {
  const runner = RUNNERS.pytest;

  it('plays a suite once, however xdist deals out its cases', async () => {
    const meets = ['first', 'second'].map((name) => scenario(name, ['meet'], { says: 'met' }));
    addSuite(runner, 'a', [...meets, HELLO, scenario('fails', ['bye'], { says: 'refund' })]);
    expect((await run(runner, ['-n', '2'])).output).toContain('1 failed, 3 passed');
    expect(heard()).toEqual(['bye', 'hi', 'meet', 'meet']);
  });

  it('plays again for each value of a parametrized fixture', async () => {
    addSuite(runner, 'a', [HELLO, scenario('bye', ['bye'], { says: 'bye' })]);
    const conftest = 'import pytest\n@pytest.fixture(autouse=True, params=["small", "large"])\ndef model(): pass';
    writeFileSync(join(folder, 'conftest.py'), conftest);
    expect((await run(runner)).output).toContain('4 passed');
    expect([heard(), await runCount()]).toEqual([['bye', 'bye', 'hi', 'hi'], 2]);
  });

  it('does not start again after pytest-timeout', async () => {
    addSuite(runner, 'a', [HANGS, HELLO]);
    const tests = await start(runner, ['--timeout', '600']);
    await hears('hang', 'hi');
    const engine = hostPid();
    // The signal with which the plugin ends a test.
    tests.signal('SIGALRM');
    expect((await tests.exited).stdout).toContain('2 failed');
    await eventually(() => expect(isAlive(engine)).toBe(false));
    expect(heard()).toEqual(['hang', 'hi']);
  });
});

describe('the engine behind them', () => {
  const runner = RUNNERS['Jest with CommonJS'];

  it('fails what has not finished at the time-out, and refuses to retry or `run` a function', async () => {
    addSuite(runner, 'a', [HANGS], { options: { timeout: '6s' } });
    expect(await run(runner)).toEqual({ code: 1, output: expect.stringContaining('The `timeout` of 6s has passed') });
    expect((await cli('retry', 'latest')).stderr).toContain('Run that test again');
    expect((await cli('run', 'a.json')).stderr).toMatch(/a\.json:\d+: .*run the suite from Jest/);
  });

  it("keeps a guest's run going when the host's test is killed", async () => {
    addSuite(runner, 'a', [HANGS]);
    addSuite(runner, 'b', [WAITS]);
    const host = await start(runner, ['a.test']);
    await hears('hang');
    const engine = hostPid();
    const guest = await start(runner, ['b.test']);
    await hears('hang', 'wait');
    await host.kill();
    writeFileSync(join(folder, 'go'), '');
    expect(await guest.exited).toMatchObject({ code: 0 });
    await eventually(() => expect(isAlive(engine)).toBe(false));
  });

  it('fails a guest whose host is killed, and makes one with other settings wait for its turn', async () => {
    addSuite(runner, 'a', [HANGS]);
    addSuite(runner, 'b', [WAITS]);
    addSuite(runner, 'c', [HELLO]);
    await start(runner, ['a.test']);
    await hears('hang');
    const guest = await start(runner, ['b.test']);
    const other = await start(runner, ['c.test'], { GREENROOM_MODEL: 'another' });
    await Promise.all([hears('hang', 'wait'), other.printed(/Waiting for another Greenroom/)]);
    process.kill(hostPid(), 'SIGKILL');
    expect(await guest.exited).toMatchObject({ code: 1, stderr: expect.stringContaining('ended before this run did') });
    expect(await other.exited).toMatchObject({ code: 0 });
  });

  it('refuses a server that could not reach the function', async () => {
    addSuite(runner, 'a', [HELLO]);
    const { code, output } = await run(runner, [], { GREENROOM_URL: 'https://greenroom.invalid' });
    expect([code, output]).toEqual([1, expect.stringContaining('Unset GREENROOM_URL')]);
  });

  describe.each(MODES)('on a server on this machine, %s', (mode) => {
    const greenroom = useInstallation(mode);

    it('takes the calls that a function reports, in a run that can be rescored and exported', async () => {
      const { url, key } = await greenroom.serve();
      const reports = scenario('reports', ['report'], { called: 'get_order', with: { id: 7 } });
      addSuite(runner, 'a', [reports], { agent: { toolsMocked: false }, options: { repeat: 2 } });
      const { output } = await run(runner, [], { GREENROOM_URL: url, GREENROOM_API_KEY: key });
      expect(output).toMatch(/Tests: +1 passed/);
      expect((await greenroom.reported('rescore', 'latest')).report.counts.passed).toBe(2);
      await greenroom.cli('export', 'latest', '--out', 'run.jsonl');
      expect((await greenroom.cli('verify', 'run.jsonl')).code).toBe(0);
    });
  });
});
