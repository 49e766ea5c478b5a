import { join } from 'node:path';
import { afterEach, describe, expect, it } from '@jest/globals';
import { Child, freePort, MODES, ROOT, useInstallation, useStandIn, withoutOwnSettings } from '@greenroom/testing';

const SUITE = join(ROOT, 'examples', 'support', 'suite.yaml');
const started: Child[] = [];
afterEach(() => Promise.all(started.splice(0).map((child) => child.kill('SIGTERM'))));

function node(script: string, cwd: string, env = {}): Child {
  const child = new Child(process.execPath, [join(ROOT, script)], { cwd, env: { ...withoutOwnSettings(), ...env } });
  started.push(child);
  return child;
}

describe('npm start', () => {
  const standIn = useStandIn();
  const greenroom = useInstallation('embedded');

  it('runs what needs no model, names the rest, keeps serving, and starts again', async () => {
    for (const number of [1, 2]) {
      const demo = node('tools/demo/start.ts', greenroom.folder);
      const [, link = ''] = await demo.printed(/Sign in: (\S+)\nPress Ctrl-C/);
      expect(demo.stdout).toMatch(new RegExp(`Run ${number}\\b[^]*14 passed`));
      expect(demo.stdout).toMatch(/Not run, because they need a model.*wrong-size[^]*GREENROOM_MODEL=/);
      expect((await fetch(new URL('/healthz', link))).status).toBe(200);
      await demo.kill('SIGTERM');
    }
  });

  it('runs every scenario when a model is set', async () => {
    const env = { GREENROOM_MODEL: 'house', OPENAI_BASE_URL: standIn.model('judge').baseUrl };
    const demo = node('tools/demo/start.ts', greenroom.folder, env);
    await demo.printed(/Press Ctrl-C/);
    expect(demo.stderr).toContain('20 conversations from 20 scenarios');
    expect(demo.stdout).not.toContain('Not run');
  });
});

describe.each(MODES)('the example agent, %s', (mode) => {
  const greenroom = useInstallation(mode);

  it('has a regressed version, which fails the refund rules that it lost', async () => {
    const PORT = String(await freePort());
    const [SUPPORT_URL] = await node('examples/support/server.ts', ROOT, { PORT }).printed(/http\S+v1/);
    Object.assign(greenroom.env, { SUPPORT_URL, SUPPORT_VERSION: 'support-regressed' });
    const broken = ['wrong-email', 'too-late', 'final-sale', 'refunded-before', 'large-refund', 'change-of-mind'];
    const selection = ['refund', 'track-order', ...broken].flatMap((id) => ['--scenario', id]);

    const { code, report } = await greenroom.reported('run', SUITE, ...selection);
    expect(code).toBe(1);
    const failed = report.conversations.filter(({ outcome }) => outcome === 'failed');
    expect(failed.map(({ scenarioId }) => scenarioId)).toEqual(broken);

    const paidTwice = await greenroom.reported('run', SUITE, '--scenario', 'cancel-in-time');
    const { criteria } = paidTwice.report.conversations[0]!.attempts[0]!;
    expect(criteria.filter(({ outcome }) => outcome !== 'passed')).toMatchObject([
      { reasoning: 'orders.2001.paidBack is 240 (a number), but should be 120 (a number).' },
    ]);
  });
});
