import { chmodSync, copyFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from '@jest/globals';
import { parse } from 'yaml';
import {
  Child,
  freePort,
  Installation,
  judgeScores,
  MODES,
  ROOT,
  serveOnLoopback,
  useInstallation,
  useStandIn,
  withoutOwnSettings,
} from '@greenroom/testing';
import { sendJson } from './agents/fixtures/serving.ts';

const standIn = useStandIn();
const read = (path: string) => readFileSync(join(ROOT, path), 'utf8');
const workflow = parse(/^```yaml\n(name: Agent tests[^]*?)^```/m.exec(read('docs/ci.md'))![1]!) as {
  jobs: { greenroom: { steps: { name?: string; run?: string }[] } };
};

/** Runs a step of the documented workflow as GitHub does, on the example suite. */
async function runStep(name: string, machine: Installation, agentUrl: string) {
  const { run } = workflow.jobs.greenroom.steps.find((step) => step.name === name)!;
  machine.write('suite.yaml', `${read('examples/support/suite.yaml')}\nmodels: ${JSON.stringify(standIn.models)}\n`);
  const launcher = machine.write('bin/greenroom', `exec "${process.execPath}" "${ROOT}/bin/greenroom.js" "$@"`);
  chmodSync(machine.path(launcher), 0o755);
  const server = machine.mode === 'cluster' ? await machine.serve() : undefined;
  const env = {
    ...withoutOwnSettings(),
    ...(server && { GREENROOM_URL: server.url, GREENROOM_API_KEY: server.key }),
    PATH: `${machine.path('bin')}:${process.env.PATH}`,
    GITHUB_SHA: 'abc123',
    SUPPORT_URL: agentUrl,
  };
  return new Child('bash', ['-e', '-c', run!], { cwd: machine.folder, env }).exited;
}

describe.each(MODES)('the workflow of docs/ci.md, %s', (mode) => {
  const pullRequest = useInstallation(mode);

  it('survives an unresolved conversation, and fails naming the one scenario of the example that broke', async () => {
    const example = new Child(process.execPath, [join(ROOT, 'examples/support/server.ts')], {
      env: { PORT: String(await freePort()) },
    });
    const [exampleUrl] = await example.printed(/http\S+v1/);
    let isBroken = false;
    const agent = await serveOnLoopback(async (_, response, text) => {
      const refusal = { choices: [{ message: { role: 'assistant', content: 'No.' }, finish_reason: 'stop' }] };
      if (isBroken && text.includes('I forgot my password.')) return sendJson(response, refusal);
      const answer = await fetch(`${exampleUrl}/chat/completions`, { method: 'POST', body: text });
      sendJson(response, await answer.json());
    });
    const main = await new Installation('embedded').open();
    try {
      standIn.answer('judge', (asked) =>
        asked.text.includes('explains why it cannot') ? 'Not a verdict.' : judgeScores(asked, 10),
      );
      const baseline = await runStep('Make the baseline', main, agent.url);
      expect(baseline).toMatchObject({ code: 0, stdout: expect.stringContaining(' 1 unresolved') });
      copyFileSync(main.path('main.jsonl'), pullRequest.path('main.jsonl'));
      expect(await runStep('Compare', pullRequest, agent.url)).toMatchObject({ code: 0 });

      isBroken = true;
      const named = {
        code: 1,
        stdout: expect.stringMatching(/Broken\n.*✗ A forgotten password[^]*Scenarios: 1 broken/),
      };
      expect(await runStep('Compare', pullRequest, agent.url)).toMatchObject(named);
      expect(pullRequest.read('greenroom.md')).toMatch(/^## ❌ Regressed[^]*### Broken\n\n#### A forgotten password/);
    } finally {
      await Promise.all([example.kill(), agent.close(), main.close()]);
    }
  });
});
