import { rmSync } from 'node:fs';
import { describe, expect, it } from '@jest/globals';
import { body, runEvents, type Schemas } from '@greenroom/sdk';
import { MODES, useInstallation, useStandIn } from '@greenroom/testing';

const standIn = useStandIn();
const suiteOf = (name: string, ids: string, says = 'looked') =>
  standIn.suite({ name, scenarios: [...ids].map((id) => ({ id, name: id, script: ['Hi'], criteria: [{ says }] })) });

describe.each(MODES)('pushing, %s', (mode) => {
  const greenroom = useInstallation(mode, { env: { GREENROOM_REPLACE_SUITES: '' } });
  const push = async (file: string, suite: object, ...args: string[]) => {
    await greenroom.serve();
    const { code, stdout, stderr } = await greenroom.cli('push', greenroom.write(file, suite), ...args);
    return `${code} ${stdout}${stderr}`;
  };

  it("says what it changes, and archives another file's scenarios only when asked", async () => {
    await push('a.json', suiteOf('Files', 'abc'));
    expect(await push('a.json', suiteOf('Files', 'abd', 'help'))).toMatch(
      /^0 .*\nAdded 1 scenario: d\.\nChanged 2 scenarios: a, b\.\nArchived 1 scenario: c\.\n$/,
    );
    const refused = await greenroom.cli('run', greenroom.write('b.json', suiteOf('Files', 'ab')));
    expect(refused).toMatchObject({ code: 2, stderr: expect.stringMatching(/came from a\.json.*archive 1 of its 3/) });
    expect(standIn.requests.agent).toEqual([]);

    rmSync(greenroom.path('a.json'));
    expect(await push('other.json', suiteOf('Files', 'x'))).toMatch(/^2 /);
    expect(await push('renamed.json', suiteOf('Files', 'ab'))).toMatch(/^0 [^]*Archived 1 scenario: d/);
    expect(await push('other.json', suiteOf('Files', 'x'), '--force')).toMatch(/^0 [^]*Archived 2 scenarios/);
  });

  it('knows a file in another checkout, and tells it from that of another project', async () => {
    for (const folder of ['first', 'second', 'project']) greenroom.write(`${folder}/.git`, '');
    await push('first/tests/suite.json', suiteOf('Checkouts', 'abc'));
    expect(await push('second/tests/suite.json', suiteOf('Checkouts', 'a'))).toMatch(/^0 /);
    expect(await push('project/tests/suite.json', suiteOf('Checkouts', 'x'))).toMatch(/^2 .*in another folder/);
  });

  it('accepts a push that names no file, the first that names one, and a pulled file', async () => {
    const { client } = await greenroom.serve();
    const put = (suite: object, query = {}) =>
      body(client.PUT('/v1/suites', { params: { query }, body: suite as Schemas['Suite'] }));
    await put(suiteOf('Clients', 'ab'));
    await put(suiteOf('Clients', 'cd'), { file: 'first.json' });
    await expect(put(suiteOf('Clients', 'e'), { file: 'second.json' })).rejects.toMatchObject({ code: 'another_file' });
    const { id: suiteId, scenarios } = await put(suiteOf('Clients', 'ef'));
    expect(scenarios).toEqual({ added: ['e', 'f'], changed: [], removed: ['c', 'd'] });

    const pulled = await body(client.GET('/v1/suites/{suiteId}/file', { params: { path: { suiteId } } }));
    const shorter = await put({ ...pulled, scenarios: pulled.scenarios.slice(1) }, { file: 'pulled.json' });
    expect(shorter.scenarios.removed).toEqual(['e']);
  });

  it('tests the edited agent at the latest revision, and says which it tested', async () => {
    const { client } = await greenroom.serve();
    const pushed = await body(client.PUT('/v1/suites', { body: suiteOf('Edited', 'a') as Schemas['Suite'] }));
    const params = { path: { suiteId: pushed.id } };
    const { agentId } = await body(client.GET('/v1/suites/{suiteId}', { params }));
    const edit = (model: string, revision: number) =>
      body(
        client.PUT('/v1/agents/{agentId}', {
          params: { path: { agentId } },
          body: { agent: standIn.agent({ model }), revision },
        }),
      );
    const rename = (name: string, revision: number) =>
      body(client.PATCH('/v1/suites/{suiteId}', { params, body: { name, revision } }));
    async function tested(options: Schemas['RunOptions']) {
      const run = await body(client.POST('/v1/suites/{suiteId}/runs', { params, body: options }));
      await Array.fromAsync(runEvents(client, run.id));
      return [JSON.parse(standIn.requests.agent.at(-1)!.text).model, run.versions[0]?.revision];
    }

    const { revision, agentRevision } = pushed;
    const edited = await edit('edited', agentRevision);
    expect(await tested({ revision })).toEqual(['edited', edited.revision]);
    expect(await tested({ revision, agentRevision })).toEqual(['agent', agentRevision]);

    const renamed = await rename('Renamed', revision);
    await edit('edited again', edited.revision);
    await rename('Renamed again', renamed.revision);
    expect(await tested({ revision })).toEqual(['agent', agentRevision]);
    expect(await tested({ revision: renamed.revision })).toEqual(['edited', edited.revision]);
    await expect(tested({ agentRevision: 99 })).rejects.toMatchObject({ status: 400 });
  });
});
