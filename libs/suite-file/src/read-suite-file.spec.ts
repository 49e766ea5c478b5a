import { readFileSync, writeFileSync } from 'node:fs';
import { describe, expect, it } from '@jest/globals';
import * as fc from 'fast-check';
import { readSuiteFile } from './read-suite-file.ts';
import { useScratch } from './scratch.fixture.ts';
import { suiteText, textWithScenario } from './write-suite-file.ts';

const write = useScratch();
const agent = { name: 'shop', type: 'openai-chat', baseUrl: 'http://127.0.0.1/v1', model: 'm' };
const HEAD = `name: Shop\nagent: ${JSON.stringify(agent)}\nscenarios:\n  - name: A\n    script: [Hi]\n`;
const read = async (text: string | Uint8Array, name = 'suite.yaml', env = {}) =>
  (await readSuiteFile(write(name, text), env)).suite;
const scenarioWith = async (lines: string, env = {}) =>
  (await read(HEAD + lines.replace(/^/gm, '    '), 'suite.yaml', env)).scenarios[0];

describe('reading', () => {
  it('keeps values as they were typed', async () => {
    const lines = 'group: 2024\nfacts: { version: 1.10, size: 42 }\ncriteria: [{ says: 89.50 }]';
    const context =
      'context: { order: 00123, country: NO, phone: +4420, code: 12e345, card: 12345678901234567890, day: 2024-05-01, price: 89.50, 007: true }';
    expect(await scenarioWith(`${lines}\n${context}`)).toMatchObject({
      group: '2024',
      facts: { version: '1.10', size: 42 },
      criteria: [{ says: '89.50' }],
      context: {
        order: '00123',
        country: 'NO',
        phone: '+4420',
        code: '12e345',
        card: '12345678901234567890',
        day: '2024-05-01',
        price: 89.5,
        '007': true,
      },
    });
  });

  it('reads a byte-order mark, CRLF and a leading comment like a clean file', async () => {
    const clean = await read(HEAD);
    expect(await read(`\uFEFF# Title\n\n---\n${HEAD}\n\n`.replaceAll('\n', '\r\n'))).toEqual(clean);
    expect(await read(`\uFEFF${JSON.stringify({ $schema: 'x', ...clean }, null, '\t')}\r\n`, 'suite.json')).toEqual(
      clean,
    );
  });

  it('follows aliases and merges', async () => {
    expect(await scenarioWith('facts: &known { a: 1, b: 2 }\ncontext: { b: 3, <<: *known }')).toMatchObject({
      context: { a: 1, b: 3 },
    });
  });

  it('fills in variables, once', async () => {
    const scenario = await scenarioWith('persona: ${WHO} $${WHO} ${NONE:-else} $5', { WHO: '${WHO}!' });
    expect(scenario?.persona).toBe('${WHO}! ${WHO} else $5');
  });

  it('keeps a pasted template as text', async () => {
    const pasted = { name: 'Pasted', script: ['It said ${amount} or $${total}, ${WHO}'] };
    const suite = { name: 'Shop', agent, scenarios: [pasted] };
    const { scenarios } = await read(JSON.stringify(suite), 'suite.json', { WHO: 'Sam', amount: '5' });
    expect(scenarios[0]?.script).toEqual(['It said ${amount} or $${total}, Sam']);
    expect((await read(suiteText(suite))).scenarios).toEqual([pasted]);
  });

  it('reads knowledge files from beside the suite', async () => {
    write('returns.md', '30 days');
    const hosted = (file: string) =>
      JSON.stringify({
        name: 'Shop',
        agent: { ...agent, type: 'hosted', knowledge: [{ name: 'faq', file }] },
        scenarios: [],
      });
    expect((await read(hosted('returns.md'))).agent.knowledge).toEqual([{ name: 'faq', text: '30 days' }]);
    await expect(read(hosted('missing.md'))).rejects.toThrow(/knowledge\[0\].file: .*no such file/);
  });
});

describe('mistakes', () => {
  const bomb = Array.from(
    { length: 12 },
    (_, i) => `  l${i + 1}: &l${i + 1} [${Array(9).fill(`*l${i}`).join(', ')}]`,
  ).join('\n');

  it.each([
    [
      'criteria:\n  - Kind\n  - { sys: hi }',
      ':8: scenarios[0].criteria[1].sys: This key is unknown. Did you mean `says`?',
    ],
    ['criteria: [{ called: pay }]', ':6: scenarios[0].criteria[0].called: The agent has no tool `pay`'],
    ['persona: ${constructor}', ':6: scenarios[0].persona: constructor is not set'],
    ['criteria: [A]\ncriteria: [B]', ':7: `criteria` is given twice'],
    ['persona: Says: hello', ':6: Nested mappings are not allowed'],
    ['persona: *who', ':6: No `&who` comes before this'],
    ['facts: &loop { a: *loop }', 'Nest values at most 64 deep'],
    [`facts: { a: ${'['.repeat(50_000)}${']'.repeat(50_000)} }`, 'Nest values at most 64 deep'],
    [`facts:\n  l0: &l0 ${'x'.repeat(1000)}\n${bomb}`, 'The aliases in this file stand for too much'],
  ])('names the line and the fix (%#)', async (lines, message) => {
    await expect(scenarioWith(lines)).rejects.toThrow(message);
  });

  it.each(['criteria:\n  - says: Order #1042 is refunded', 'facts:\n  order: #A-1042', 'criteria:\n  - #1 is offered'])(
    'refuses text that YAML would cut short: %j',
    async (lines) => {
      await expect(scenarioWith(lines)).rejects.toThrow('suite.yaml:7: YAML drops everything from this `#` on');
    },
  );

  it('lets comments be', async () => {
    const lines = 'persona: Calm # 2 kids\ngroup: A #todo\n#1042\nmaxTurns: 8 #10\nobjective: "Order #1" #2';
    expect(await scenarioWith(lines)).toMatchObject({
      persona: 'Calm',
      group: 'A',
      maxTurns: 8,
      objective: 'Order #1',
    });
  });

  it('finds lines and repeated keys in JSON too', async () => {
    const json = (scenario: string) =>
      `{"name": "a \\": [", "agent": ${JSON.stringify(agent)},\n"scenarios": [{"name": "A", "script": ["Hi"]},\n${scenario}]}`;
    await expect(read(json('{"name": "B",\n"script": ["Hi",\n3]}'), 'a.json')).rejects.toThrow(
      'a.json:5: scenarios[1].script[1]: Give text',
    );
    await expect(read(json('{"name": "B", "script": ["Hi"],\n"script": ["Ho"]}'), 'a.json')).rejects.toThrow(
      'a.json:4: `script` is given twice',
    );
  });

  it('says where JSON is broken', async () => {
    await expect(read('{\n"name": "a",\n"scenarios": ["a" "b"]}', 'a.json')).rejects.toThrow(
      'a.json:3: This is not valid JSON',
    );
  });

  it('names another encoding, an empty file and a missing one', async () => {
    await expect(read(Buffer.from(`\uFEFF${HEAD}`, 'utf16le'))).rejects.toThrow('not UTF-8');
    await expect(read(Buffer.from(HEAD, 'utf16le'))).rejects.toThrow('not UTF-8');
    await expect(read('')).rejects.toThrow('A suite has a `name`');
    await expect(readSuiteFile('missing.yaml', {})).rejects.toThrow('missing.yaml: There is no such file.');
  });
});

describe('writing', () => {
  it.each(['yaml', 'json'] as const)('reads back exactly what it wrote as %s', async (format) => {
    const tricky = fc.constantFrom(
      '00123',
      'NO',
      '<<',
      '${A}',
      '$${A}',
      '${A:-b}',
      '1.10',
      'null',
      '',
      ' a\n',
      '\n\n',
      'a\r\nb',
      '__proto__',
      '# a',
      '- a',
      '  \n a',
      'a\n  \n',
    );
    const text = fc.oneof(
      tricky,
      fc.string({ unit: 'binary' }),
      fc.string({ unit: fc.constantFrom(' ', '\n', '\t', 'a', ':', '#', '"', '-', '$', '{', '}') }),
    );
    const mapping = fc.dictionary(text, fc.oneof(text, fc.jsonValue({ maxDepth: 2 })), { maxKeys: 4 });
    const property = fc.asyncProperty(mapping, mapping, text, async (facts, context, line) => {
      const suite = JSON.stringify({ name: 'Shop', agent, scenarios: [{ name: 'A', facts, context, script: [line] }] });
      expect(JSON.stringify(await read(suiteText(JSON.parse(suite) as object, format)))).toBe(suite);
    });
    await fc.assert(property, { seed: 1, numRuns: 500 });
  });

  const draft = { name: 'B', persona: 'Two\nlines\n', script: ['${NOT_SET}'] };
  const plain = { name: 'A', script: ['Hi'] };

  it.each<[string, string, object[]]>([
    [
      'a.yaml',
      `${HEAD}    facts: { id: 007 } # Bond\n# The end\ncriteria: [Kind]`,
      [{ ...plain, facts: { id: '007' } }],
    ],
    ['a.yaml', `${HEAD.replaceAll('\n  ', '\n')}  persona: |\n    Calm\n`, [{ ...plain, persona: 'Calm\n' }]],
    ['a.yaml', HEAD.replace(/scenarios:.*/s, 'scenarios: [] # The end'), []],
    ['a.json', JSON.stringify({ name: 'Shop', agent, scenarios: [plain] }, null, 2), [plain]],
  ])('adds and replaces a scenario in %s, leaving the rest as typed (%#)', async (name, text, before) => {
    const file = write(name, text);
    writeFileSync(file, await textWithScenario(file, draft));
    expect((await readSuiteFile(file, {})).suite.scenarios).toEqual([...before, draft]);
    for (const line of text.match(/007 \}.*|# The end/g) ?? []) expect(readFileSync(file, 'utf8')).toContain(line);

    if (!before.length) return;
    writeFileSync(file, await textWithScenario(file, { ...plain, name: 'New' }, 0));
    expect((await readSuiteFile(file, {})).suite.scenarios).toEqual([{ ...plain, name: 'New' }, draft]);
  });

  it("does not write a variable's value into the file", async () => {
    await expect(textWithScenario(write('a.yaml', `${HEAD}    persona: \${WHO}\n`), plain, 0)).rejects.toThrow(
      'uses a variable',
    );
  });
});
