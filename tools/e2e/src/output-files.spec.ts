import { existsSync, linkSync, lstatSync, readdirSync, statSync, symlinkSync, chmodSync } from 'node:fs';
import { describe, expect, it } from '@jest/globals';
import { MODES, useInstallation, useStandIn } from '@greenroom/testing';

const standIn = useStandIn();

describe('a command that would overwrite something', () => {
  const greenroom = useInstallation('embedded');

  it('is refused before it does anything, however the file is named', async () => {
    const agent = { type: 'hosted', knowledge: [{ name: 'policy', file: 'policy.md' }] };
    const files = {
      's.json': JSON.stringify(standIn.suite({ agent })),
      'policy.md': 'Be kind.',
      'main.jsonl': '{}',
      'signer.pub': 'a'.repeat(64),
      '.greenroom/greenroom.db': 'The database',
      'other/greenroom.db': 'Another database',
    };
    for (const [name, text] of Object.entries(files)) greenroom.write(name, text);
    symlinkSync('s.json', greenroom.path('soft.json'));
    symlinkSync('new.json', greenroom.path('dangling.json'));
    symlinkSync('.greenroom', greenroom.path('data'));
    linkSync(greenroom.path('s.json'), greenroom.path('hard.json'));
    linkSync(greenroom.path('.greenroom/greenroom.db'), greenroom.path('hard.db'));

    const [isRead, isOwn] = ['is read by this command', "a data folder's own files"];
    const cases = {
      'run soft.json --json ./other/../hard.json': isRead,
      'run s.json --html policy.md': isRead,
      'compare s.json --markdown main.jsonl --baseline main.jsonl': isRead,
      'comparison --json signer.pub --baseline main.jsonl --key signer.pub': isRead,
      'grade main.jsonl --json main.jsonl': isRead,
      'run s.json --json new.json --junit dangling.json': 'would be written twice',
      'export latest --out hard.db': isOwn,
      'pull Shop --force --out data/greenroom.db-wal': isOwn,
      'init --force other/greenroom.db': isOwn,
      'chat s.json --save policy.md': 'policy.md exists',
    };
    for (const [command, reason] of Object.entries(cases)) {
      const exit = await greenroom.cli(...command.split(' '));
      expect({ command, ...exit }).toMatchObject({ command, code: 2, stderr: expect.stringContaining(reason) });
    }
    for (const [name, text] of Object.entries(files)) expect(greenroom.read(name)).toBe(text);
    expect(existsSync(greenroom.path('new.json'))).toBe(false);
    expect(standIn.requests.agent).toEqual([]);
  });
});

describe.each(MODES)('reports, %s', (mode) => {
  const greenroom = useInstallation(mode);

  it('go through a link, into a new folder and to standard output, and say when turns ran out', async () => {
    greenroom.write('kept/report.json', 'The last report');
    chmodSync(greenroom.path('kept/report.json'), 0o600);
    symlinkSync('kept/report.json', greenroom.path('latest.json'));
    const scenarios = [{ name: 'Order', objective: 'Get help.', maxTurns: 1, criteria: [{ says: 'Never said' }] }];
    const file = greenroom.write('s.json', standIn.suite({ scenarios }));
    const outputs = '--json latest.json --markdown new/r.md --junit /dev/stdout --csv /dev/null --html /dev/null';

    const { code, stdout } = await greenroom.cli('run', file, ...outputs.split(' '));
    expect(code).toBe(1);
    expect(stdout).toContain('</testsuites>');
    expect(JSON.parse(greenroom.read('kept/report.json'))).toMatchObject({ outcome: 'failed' });
    expect(lstatSync(greenroom.path('latest.json')).isSymbolicLink()).toBe(true);
    expect(statSync(greenroom.path('latest.json')).mode & 0o777).toBe(0o600);
    expect(readdirSync(greenroom.path('kept'))).toEqual(['report.json']);
    for (const text of [stdout, greenroom.read('new/r.md')]) {
      expect(text).toContain('ran out of turns');
      expect(text).not.toMatch(/timed out/i);
    }
  });
});
