import { describe, expect, it } from '@jest/globals';
import type { Report } from '@greenroom/contracts';
import type { ShownComparison } from '@greenroom/wording';
import { body, type Schemas } from '@greenroom/sdk';
import { MODES, useInstallation, useStandIn } from '@greenroom/testing';

const standIn = useStandIn();
const guided = (word: string) => ({ judge: `Judge ${word}.`, customer: `Write ${word}.` });

/** The guidance in the role's prompts since this was last asked. */
function heard(role: 'judge' | 'agent'): string[] {
  const prompts = standIn.requests[role].splice(0);
  return [...new Set(prompts.flatMap(({ text }) => text.match(/(Judge|Write) \w+ly\./g) ?? 'none'))];
}

describe.each(MODES)("a suite's guidance, %s", (mode) => {
  const g = useInstallation(mode);
  const file = (name: string, guidance?: object) => g.write(`${name}.json`, standIn.suite({ name, guidance }));
  const run = async (path: string) => (await g.reported<Report>('run', path)).report;

  it('is frozen with the plan, for retries, forks and rescores', async () => {
    const first = await run(file('Frozen', guided('strictly')));
    expect([heard('judge'), heard('agent')]).toEqual([['Judge strictly.'], ['none']]);

    await g.cli('push', file('Frozen', guided('kindly')));
    for (const command of [
      ['retry', first.id, '0'],
      ['fork', first.id, '0'],
      ['rescore', first.id],
    ]) {
      expect(await g.cli(...command)).toMatchObject({ code: 0 });
      expect(heard('judge')).toEqual(['Judge strictly.']);
    }
    await g.cli('rescore', first.id, '--current-criteria');
    expect(heard('judge')).toEqual(['Judge kindly.']);
  });

  it("is in the plan's id unless it is empty, and in its export once", async () => {
    const [plain, empty] = [await run(file('Hashed')), await run(file('Hashed', {}))];
    const scenarios = ['A', 'B'].map((name) => ({ name, script: ['Hi'], criteria: [{ says: 'looked' }] }));
    expect(empty.planId).toBe(plain.planId);
    expect((await run(file('Hashed', guided('strictly')))).planId).not.toBe(plain.planId);

    await g.run(standIn.suite({ name: 'Exported', scenarios, guidance: guided('strictly') }));
    await g.cli('export', 'latest', '--out', 'guided.jsonl');
    expect(g.read('guided.jsonl').match(/Judge strictly/g)).toHaveLength(1);
    expect(await g.cli('verify', 'guided.jsonl')).toMatchObject({ code: 0 });
  });

  it("stays a point's own, and counts as a changed plan", async () => {
    const before = file('Compared', guided('strictly'));
    await run(before);
    await g.cli('export', 'latest', '--out', 'baseline.jsonl');
    await g.cli('point', before, 'Before');
    expect((await g.cli('compare', before, '--baseline', 'baseline.jsonl')).code).toBe(0);
    heard('judge');

    const after = file('Compared', guided('kindly'));
    const { report } = await g.reported<ShownComparison>('compare', after);
    expect(heard('judge')).toEqual(['Judge strictly.']);
    expect(report.planDifference?.changed).toMatchObject([{ id: 'order', fields: ['guidance'] }]);

    const against = await g.reported<ShownComparison>('compare', after, '--baseline', 'baseline.jsonl');
    expect(against.report).toMatchObject({ verdict: 'inconclusive', leftOut: { changed: ['Order'] } });
    expect(against).toMatchObject({ code: 3, stdout: expect.stringContaining('guidance differs') });
  });

  it('is edited, copied, pulled and guarded like the rest of a suite', async () => {
    const { client } = await g.serve();
    const scenarios = [{ name: 'Order', objective: 'Get help.', language: 'German' }];
    const suite = standIn.suite({ name: 'Edited', scenarios, criteria: ['Is kind'], guidance: guided('strictly') });
    const { id, revision } = await body(client.PUT('/v1/suites', { body: suite as Schemas['Suite'] }));
    const params = { path: { suiteId: id } };
    const edit = (change: Schemas['SuiteEdit']) => body(client.PATCH('/v1/suites/{suiteId}', { params, body: change }));

    const edited = await edit({ revision, guidance: { judge: 'Judge kindly.' } });
    expect((await edit({ revision: edited.revision, archived: false })).guidance).toEqual({ judge: 'Judge kindly.' });
    const copy = await body(client.POST('/v1/suites', { body: { name: 'Copy', copyOf: id } }));
    expect(copy.guidance).toEqual({ judge: 'Judge kindly.' });
    const stale = await g.cli('push', g.write('stale.json', suite));
    expect(stale).toMatchObject({ code: 2, stderr: expect.stringContaining('whose guidance differs') });

    await g.cli('pull', id, '--out', 'pulled.yaml');
    expect(g.read('pulled.yaml')).toMatch(/guidance:\n {2}judge: Judge kindly\.[^]*language: German/);
    expect(g.read('pulled.yaml')).not.toContain('shared');
    expect((await g.cli('push', 'pulled.yaml')).stdout).toContain('is unchanged');
    expect((await edit({ revision: edited.revision, guidance: {} })).guidance).toBeUndefined();
    expect(JSON.parse((await g.cli('schema')).stdout)).toHaveProperty('$defs.Guidance.properties.judge');
  });
});
