import { existsSync, rmSync } from 'node:fs';
import { beforeEach, describe, expect, it } from '@jest/globals';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { eventually, freePort, isAlive, MODES, serveOnLoopback, useInstallation } from '@greenroom/testing';

/** It ignores SIGTERM if it is told to, and never answers while the file `hang` exists. */
const AGENT = `
  const { existsSync, writeFileSync } = require('node:fs');
  const { PORT, GREENROOM_URL, GREENROOM_API_KEY, GREENROOM_ADMIN_KEY, STUBBORN } = process.env;
  if (STUBBORN) process.on('SIGTERM', () => {});
  writeFileSync('pid', String(process.pid));
  console.log('on stdout');
  console.error('::error::on stderr');
  require('node:http').createServer(async (request, response) => {
    if (request.method === 'GET') return response.writeHead(request.url === '/ready' ? 200 : 503).end();
    const { tools } = await require('node:stream/consumers').json(request);
    if (existsSync('hang')) return console.error('hanging');
    const isSetUp = tools.url.startsWith(GREENROOM_URL + '/') && !GREENROOM_API_KEY && !GREENROOM_ADMIN_KEY;
    response.setHeader('content-type', 'application/json');
    response.end(JSON.stringify({ messages: [{ text: isSetUp ? 'Hello' : 'Wrong' }], endpointCalls: 0 }));
  }).listen(PORT, '127.0.0.1');`;

describe.each(MODES)('a suite that starts its agent, %s', (mode) => {
  const greenroom = useInstallation(mode);
  let port: number;

  const suiteWith = (agentServer: object = {}) => ({
    name: 'Shop',
    agent: { name: 'shop', type: 'http', url: `http://127.0.0.1:${port}/chat`, toolsMocked: true },
    // The agent is the shell's child, so it ends only if the whole tree does.
    agentServer: { command: `"${process.execPath}" agent.cjs; true`, env: { PORT: String(port) }, ...agentServer },
    scenarios: [{ name: 'Greets', script: ['Hi'], criteria: [{ says: 'Hello' }] }],
  });
  const write = (agentServer?: object) => greenroom.write('shop/suite.json', suiteWith(agentServer));
  const wasStarted = () => existsSync(greenroom.path('shop/pid'));
  const hasStopped = () => eventually(() => expect(isAlive(Number(greenroom.read('shop/pid')))).toBe(false));

  beforeEach(async () => {
    port = await freePort();
    rmSync(greenroom.path('shop'), { recursive: true, force: true });
    greenroom.write('shop/agent.cjs', AGENT);
  });

  it('starts and stops it for each command that plays it', async () => {
    const file = write();
    await greenroom.cli('point', file, 'Before');
    expect(wasStarted()).toBe(false);
    for (const command of [
      ['run', file],
      ['retry', 'latest', '0', '--start', file],
      ['fork', 'latest', '--start', file],
      ['compare', file, '--one-round'],
      ['check', file],
      ['chat', file],
    ]) {
      const { code, stdout, stderr } = await greenroom.start(command, {}, 'Hi\n').exited;
      expect({ command, code, stdout, stderr }).toMatchObject({ code: 0 });
      expect(stderr).toContain('[agent] ::error::on stderr');
      expect(stdout + stderr).not.toContain('on stdout');
      await hasStopped();
    }
  });

  it('keeps the command from the server', async () => {
    const file = write();
    await greenroom.cli('run', file, '--estimate');
    const pulled = await greenroom.cli('pull', 'Shop');
    expect(pulled.stdout).toContain('Greets');
    expect(pulled.stdout).not.toContain('agent.cjs');
    if (mode === 'cluster') {
      const { client } = await greenroom.serve();
      await expect(client.PUT('/v1/suites', { body: suiteWith() as never })).rejects.toMatchObject({
        problems: [{ path: ['agentServer'] }],
      });
    }
    expect(wasStarted()).toBe(false);
  });

  if (mode === 'cluster') return;

  it('says how the command ended, with its output', async () => {
    const { code, stderr } = await greenroom.cli('run', write({ command: 'echo "No $MISSING key"; exit 7' }));
    expect(code).toBe(3);
    expect(stderr).toMatch(/\[agent\] No {2}key\n.*ended before .* \(exit code 7\)/);
  });

  it('waits for an answer from `url`, and stops an agent that never gives one', async () => {
    expect((await greenroom.cli('run', write({ url: `http://127.0.0.1:${port}/ready` }))).code).toBe(0);
    const { code, stderr } = await greenroom.cli('run', write({ url: `http://127.0.0.1:${port}/`, timeout: '1s' }));
    expect([code, stderr]).toEqual([3, expect.stringContaining('was not ready')]);
    await hasStopped();
  });

  it('tests what is already running only if it is told to', async () => {
    const other = await serveOnLoopback((_, response) =>
      response.setHeader('content-type', 'application/json').end('{"messages":[{"text":"Hello"}]}'),
    );
    port = Number(new URL(other.url).port);
    const refused = await greenroom.cli('run', write());
    const reused = await greenroom.cli('run', write({ reuse: true }));
    await other.close();
    expect([refused.code, refused.stderr]).toEqual([2, expect.stringMatching(/suite.json:\d+: .*already running/)]);
    expect([reused.code, wasStarted()]).toEqual([0, false]);
  });

  it.each(['SIGINT', 'SIGKILL'] as const)('leaves nothing after %s, and can be resumed', async (signal) => {
    const file = write({ env: { PORT: String(port), STUBBORN: 'yes' } });
    greenroom.write('shop/hang', '');
    const run = greenroom.start(['run', file]);
    await run.printed(/hanging/);
    const { stderr } = await run.kill(signal);
    if (signal === 'SIGINT') expect(stderr).toMatch(/greenroom resume \w+ --start shop\/suite.json/);
    await hasStopped();
    rmSync(greenroom.path('shop/hang'));
    expect((await greenroom.cli('resume', '--start', write())).code).toBe(0);
  });

  it('names the line of a mistake, and is in the published schema', async () => {
    const { code, stderr } = await greenroom.cli('validate', write({ command: undefined, comand: 'npm start' }));
    expect([code, stderr]).toEqual([2, expect.stringMatching(/suite.json:\d+: agentServer.comand: .*`command`/)]);
    const fits = new Ajv2020().compile(JSON.parse((await greenroom.cli('schema')).stdout) as object);
    expect([fits(suiteWith()), fits(suiteWith({ comand: '' }))]).toEqual([true, false]);
    expect(fits({ ...suiteWith(), agent: { name: 'shop', type: 'function' } })).toBe(true);
  });
});
