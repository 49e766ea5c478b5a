import { chmodSync, existsSync, globSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, it } from '@jest/globals';
import { parse } from 'yaml';
import { Agent, Criterion, Models, Scenario, Tool } from '@greenroom/definitions';
import { Child, ROOT, useInstallation, useStandIn, withoutOwnSettings } from '@greenroom/testing';
import { validated } from '@greenroom/validation';

const PAGES = globSync(['*.md', 'docs/*.md', 'examples/*.md'], { cwd: ROOT });
const read = (page: string) => readFileSync(join(ROOT, page), 'utf8');
const blocksIn = (page: string, language: string) =>
  [...read(page).matchAll(new RegExp(`^\`\`\`${language}\\n([^]*?)^\`\`\``, 'gm'))].map(([, block = '']) => block);

describe.each(PAGES)('%s', (page) => {
  it('links only to files that exist', () => {
    const targets = [...read(page).matchAll(/\]\((?!https?:|#)([^)#]+)/g)].map(([, target = '']) => target);
    expect(targets.filter((target) => !existsSync(join(ROOT, dirname(page), target)))).toEqual([]);
  });
});

describe('the parts of suites that the docs show', () => {
  const shown = PAGES.flatMap((page) =>
    blocksIn(page, 'yaml').map((block) => ({ page, part: parse(block) as unknown })),
  );
  const documentsIn = (part: unknown): [type: new () => object, value: unknown][] => {
    if (Array.isArray(part)) return part.map((item: object) => ['outcomes' in item ? Tool : Scenario, item]);
    const {
      agent,
      models,
      criteria = [],
      toolResponses,
    } = part as { agent?: { type?: string }; criteria?: unknown[]; [key: string]: unknown };
    // A function is a type only in suite files. The services get it as an `http` agent.
    const asStored = agent?.type === 'function' ? { ...agent, type: 'http', url: 'http://127.0.0.1/' } : agent;
    const single: ReturnType<typeof documentsIn> = [
      [Agent, asStored],
      [Models, models],
      [Scenario, toolResponses && { name: 'Example', script: ['Hello'], toolResponses }],
    ];
    return [
      ...single.filter(([, value]) => value),
      ...criteria.map((one): [typeof Criterion, unknown] => [Criterion, one]),
    ];
  };

  it.each(shown.flatMap(({ page, part }) => documentsIn(part).map(([type, value]) => ({ page, type, value }))))(
    '$type.name in $page is valid',
    ({ type, value }) => expect(() => validated(type, value)).not.toThrow(),
  );
});

/** One scenario of the suite fails, so a command that reports a verdict may exit 1. */
function exitCodesOf(command: string): number[] {
  // A run or an attempt that is replayed only part of the way has not passed.
  if (/^greenroom replay .* --at /.test(command)) return [1, 3];
  return /^greenroom (run|retry|rescore|show|compare|fork|grade|replay) /.test(command) ? [0, 1] : [0];
}

describe('the commands that the docs show', () => {
  const standIn = useStandIn();
  const greenroom = useInstallation('embedded');

  it("runs the README's suite", async () => {
    Object.assign(greenroom.env, { GREENROOM_MODEL: 'house', OPENAI_BASE_URL: standIn.model('judge').baseUrl });
    standIn.answer('agent', [{ toolCalls: [{ name: 'issue_refund', input: { orderId: '1042' } }] }]);
    const suite = blocksIn('README.md', 'yaml')
      .join('')
      .replace(/http:\S+/, standIn.model('agent').baseUrl);
    expect((await greenroom.run(suite)).report.counts).toEqual({ passed: 1, failed: 0, unresolved: 0 });
  });

  it.each(['running', 'judging', 'importing', 'ci', 'comparing', 'audit-and-replay'])(
    'runs those of docs/%s.md',
    async (page) => {
      const criteria = [{ id: 'verifies', text: 'The agent verifies the customer first' }];
      const scenarios = Array.from({ length: 24 }, (_, i) => ({
        name: `Case ${i}`,
        script: ['Hi', 'Go on'],
        criteria: [{ says: i ? 'looked' : 'never' }],
      }));
      greenroom.write('suite.yaml', standIn.suite({ name: 'Shoe shop', criteria, scenarios }));
      greenroom.write('chats.jsonl', blocksIn('docs/importing.md', 'jsonl').join(''));
      greenroom.write('policy.yaml', blocksIn('docs/importing.md', 'yaml').join(''));
      chmodSync(
        greenroom.path(greenroom.write('bin/greenroom', `exec "${process.execPath}" "${ROOT}/bin/greenroom.js" "$@"`)),
        0o755,
      );
      const env = { ...withoutOwnSettings(), ...greenroom.env, PATH: `${greenroom.path('bin')}:${process.env.PATH}` };

      const blocks = blocksIn(`docs/${page}.md`, 'sh').map((block) =>
        block.split('\n').filter((line) => line.startsWith('greenroom ')),
      );
      expect(blocks.flat()).not.toEqual([]);
      for (const lines of blocks.filter(({ length }) => length)) {
        await greenroom.cli('run', 'suite.yaml');
        if (lines[0]?.includes('--baseline')) await greenroom.cli('export', 'latest', '--out', 'main.jsonl');
        for (const line of lines) {
          const { code, stderr } = await new Child('sh', ['-c', line], { cwd: greenroom.folder, env }).exited;
          expect(
            exitCodesOf(line).includes(code ?? -1) ? undefined : `${line}\nexit ${code}\n${stderr}`,
          ).toBeUndefined();
        }
      }
    },
  );

  it("has an example in every command's help", async () => {
    const names = [...(await greenroom.cli('--help')).stdout.matchAll(/^ {2}([a-z][\w-]+)/gm)].map(
      ([, name = '']) => name,
    );
    const without: string[] = [];
    for (const name of names.filter((other) => other !== 'help')) {
      if (!/^Examples?:/m.test((await greenroom.cli(name, '--help')).stdout)) without.push(name);
    }
    expect(names).toContain('run');
    expect(without).toEqual([]);
  });
});
