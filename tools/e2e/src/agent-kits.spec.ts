import { execFile } from 'node:child_process';
import { hash } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import {
  Child,
  freePort,
  MODES,
  ROOT,
  serveOnLoopback,
  useInstallation,
  useStandIn,
  withoutOwnSettings,
  type Asked,
  type LoopbackServer,
  type StandInAnswer,
} from '@greenroom/testing';

const CACHE = join(ROOT, '.cache', 'python');
const PYTHON = join(CACHE, 'venv', 'bin', 'python');
const PYTHON_KIT = join(ROOT, 'libs', 'agent-kit-python');
const AT_ONCE = 50;
const example = (...path: string[]) => join(ROOT, 'examples', ...path);

async function run(cwd: string, program: string, ...args: string[]): Promise<string> {
  const env = { ...process.env, RUFF_NO_CACHE: 'true', MYPY_CACHE_DIR: join(CACHE, 'mypy') };
  const { stdout } = await promisify(execFile)(program, args, { cwd, env }).catch((error) => {
    throw new Error(`${error.message}${error.stdout}`);
  });
  return stdout;
}

// The first run needs Python 3.10 or later, and installs the kit's tools and LangGraph.
beforeAll(async () => {
  const requirements = example('langgraph', 'requirements.txt');
  const wanted = [requirements, join(PYTHON_KIT, 'pyproject.toml')].map((file) => readFileSync(file, 'utf8'));
  const installed = join(CACHE, 'venv', hash('sha256', ROOT + wanted.join()));
  if (existsSync(installed)) return;
  await run(ROOT, 'python3', '-m', 'venv', '--clear', join(CACHE, 'venv'));
  await run(PYTHON_KIT, PYTHON, '-m', 'pip', 'install', '-q', '-e', '.[dev]', '-r', requirements);
  writeFileSync(installed, '');
}, 900_000);

describe('the Python kit', () => {
  const scripts = [example('langgraph'), example('pytest'), join(ROOT, 'tools', 'demo', 'real-model')];

  it.each([
    ['ruff check', ['--config', 'pyproject.toml', '.', ...scripts], 'All checks passed'],
    ['ruff format', ['--config', 'pyproject.toml', '--check', '.', ...scripts], 'already formatted'],
    ['mypy', ['src', 'tests', example('langgraph'), example('pytest')], 'Success'],
    ['pytest', ['-q', '-p', 'no:cacheprovider', '-p', 'no:langsmith_plugin'], ' passed'],
  ])(
    'passes %s',
    async (tool, args, success) => {
      expect(await run(PYTHON_KIT, PYTHON, '-m', ...tool.split(' '), ...args)).toContain(success);
    },
    300_000,
  );
});

describe('the TypeScript kit', () => {
  const project = useInstallation('embedded');

  it('builds into a package that installs alone', async () => {
    await run(ROOT, 'npm', 'run', 'build', '--prefix', 'libs/agent-kit');
    const tarball = await run(project.folder, 'npm', 'pack', '--silent', join(ROOT, 'libs', 'agent-kit', 'dist'));
    project.write('package.json', { type: 'module' });
    await run(project.folder, 'npm', 'install', '--offline', '--no-audit', `./${tarball.trim()}`);
    const script =
      "import { AgentKit } from '@greenroom/agent-kit'; console.log(await new AgentKit().tool('a', String)(1))";
    expect(await run(project.folder, process.execPath, project.write('use.js', script))).toBe('1\n');
    expect(project.read('node_modules/@greenroom/agent-kit/agent-kit.d.ts')).toContain('class AgentKit');
  });
});

/** The model inside the agents: it hands off if it can, looks the order up, refunds it, and repeats the last result. */
function refunding({ body, messages, last }: Asked): StandInAnswer {
  const call = (name: string, input = {}) => ({ toolCalls: [{ name, input }] });
  if (JSON.stringify(body.tools).includes('transfer_to_refunds')) return call('transfer_to_refunds');
  const [orderId] = /\d{4}/.exec(JSON.stringify(messages.find(({ role }) => role === 'user')?.content)) ?? [];
  const lastCall = JSON.stringify(messages.at(-2));
  if (last.role === 'user' || lastCall.includes('transfer_to')) return call('get_order', { orderId });
  return last.content?.includes('delivered') ? call('issue_refund', { orderId }) : `The shop says: ${last.content}`;
}

describe.each(MODES)('%s', (mode) => {
  const standIn = useStandIn();
  const greenroom = useInstallation(mode);

  describe.each([
    ['openai-agents', process.execPath, 'agent.ts'],
    ['langgraph', PYTHON, 'agent.py'],
  ])('the %s example', (name, program, script) => {
    const realCalls: unknown[] = [];
    let shop: LoopbackServer;
    let agent: Child;
    let url: string;

    beforeAll(async () => {
      shop = await serveOnLoopback((request, response) => response.end(String(realCalls.push(request.url))));
      const env = {
        ...withoutOwnSettings(),
        GREENROOM_URL: (await greenroom.serve()).url,
        OPENAI_BASE_URL: standIn.model('agent').baseUrl,
        OPENAI_API_KEY: 'none',
        SHOP_API: shop.url,
        PORT: String(await freePort()),
      };
      agent = new Child(program, [example(name, script)], { env });
      [url] = await agent.printed(/http:\S+\d(?=\n)/);
      greenroom.env.AGENT_URL = url;
    });
    afterAll(() => Promise.all([agent.kill(), shop.close()]));

    it('passes its suite', async () => {
      standIn.answer('agent', refunding);
      const { report } = await greenroom.reported('run', example(name, 'suite.yaml'));
      expect(report.counts).toEqual({ passed: 2, failed: 0, unresolved: 0 });
    });

    it('makes no real call, and mixes up no response, in 50 conversations at once', async () => {
      const allStarted = Promise.withResolvers<void>();
      standIn.answer('agent', async (asked) => {
        if (asked.number === AT_ONCE) allStarted.resolve();
        await allStarted.promise;
        return refunding(asked);
      });
      const scenarios = Array.from({ length: AT_ONCE }, (_, index) => {
        const orderId = String(1000 + index);
        return {
          name: `Order ${orderId}`,
          script: [`Refund order ${orderId}.`],
          toolResponses: { get_order: [{ returns: 'delivered' }], issue_refund: [{ returns: `receipt-${orderId}` }] },
          criteria: [
            { called: 'issue_refund', with: { orderId } },
            { called: 'issue_refund', times: 1 },
            { says: `receipt-${orderId}` },
          ],
        };
      });
      const tools = [{ name: 'get_order' }, { name: 'issue_refund' }];
      const suite = { name, agent: { name, type: 'http', url, toolsMocked: true, tools }, scenarios };

      const { report } = await greenroom.run(suite, '--concurrency', String(AT_ONCE));
      expect(report.counts).toEqual({ passed: AT_ONCE, failed: 0, unresolved: 0 });
      expect(realCalls).toEqual([]);
    });

    it('uses its real tools for a real customer', async () => {
      standIn.answer('agent', refunding);
      const response = await fetch(url, {
        method: 'POST',
        body: '{"sessionId":"real","message":"Refund order 1042."}',
      });
      expect(await response.json()).toEqual({ messages: [{ text: 'The shop says: 1' }] });
      expect(realCalls).toEqual(['/get_order']);
    });
  });
});
