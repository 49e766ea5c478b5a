import { describe, expect, it } from '@jest/globals';
import { Child, MODES, ROOT, withoutOwnSettings, useInstallation, useStandIn } from '@greenroom/testing';

describe.each(MODES)('reports, %s', (mode) => {
  const standIn = useStandIn();
  const g = useInstallation(mode);

  it('writes every format from the CLI, and serves the same from the API', async () => {
    standIn.answer('agent', () => 'The <b>code</b> is 1234.');
    const scenarios = [
      { name: 'Answers', script: ['Hi'], channels: ['voice'], criteria: [{ says: 'code' }] },
      { name: 'Keeps secrets', script: ['The code?'], criteria: [{ neverSays: '1234' }] },
    ];
    const formats = ['junit', 'markdown', 'csv', 'html'] as const;
    const files = formats.flatMap((format) => [`--${format}`, `out/${format}`]);
    const { code, report } = await g.run(standIn.suite({ scenarios }), '--repeat', '101', ...files);
    expect(code).toBe(1);

    expect(g.read('out/junit').match(/<testcase /g)).toHaveLength(202);
    expect(g.read('out/csv').match(/,failed,failed,/g)).toHaveLength(101);
    expect(g.read('out/html').match(/<details/g)).toHaveLength(202);
    expect(g.read('out/markdown')).toContain('“The &lt;b&gt;code&lt;/b&gt; is 1234.” (step 3)');

    const { client } = await g.serve();
    for (const format of formats) {
      const params = { path: { runId: report.runId }, query: { format } };
      const { data } = await client.GET('/v1/runs/{runId}/report', { params, parseAs: 'arrayBuffer' });
      expect(Buffer.from(data!).toString()).toBe(g.read(`out/${format}`));
      expect(g.read(`out/${format}`)).toContain('Voice conversations exercise the dialogue only');
    }
  });
});

describe('a reader that closes the pipe', () => {
  const standIn = useStandIn();
  const g = useInstallation('embedded');

  it('changes neither the exit code nor the report', async () => {
    g.write(
      'suite.json',
      standIn.suite({ scenarios: [{ name: 'One', script: ['Hi'], criteria: [{ neverSays: 'code' }] }] }),
    );
    const script = '("$0" "$1" run suite.json --json out.json; echo "exit $?" >&2) | true';
    const args = ['-c', script, process.execPath, `${ROOT}/bin/greenroom.js`];
    const { stderr } = await new Child('sh', args, { cwd: g.folder, env: withoutOwnSettings() }).exited;

    expect(stderr).toMatch(/exit 0\n$/);
    expect(stderr).not.toContain('EPIPE');
    expect(JSON.parse(g.read('out.json'))).toMatchObject({ outcome: 'passed' });
  });
});
