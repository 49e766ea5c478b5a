import { dirname, join } from 'node:path';
import { describe, expect, it } from '@jest/globals';
import * as fc from 'fast-check';
import { contentsOf, onDay, planScenarios } from '@greenroom/definitions';
import { readSuiteFile } from './read-suite-file.ts';
import { useScratch } from './scratch.fixture.ts';
import { suiteText, textWithScenario } from './write-suite-file.ts';

const write = useScratch();
const HEAD = `name: Shop
agent: { name: Bot, type: openai-chat, baseUrl: 'http://127.0.0.1/v1', model: m, tools: [{ name: get_order }, { name: refund, parameters: { properties: { id: { type: string } } } }] }
`;
const ONE = 'scenarios: [{ name: A, script: [Hi] }]\n';

let folders = 0;
/** Reads `suite.yaml`, whose own lines start at 3, from a new folder. Messages name files from that folder. */
function read(suite: string, others: Record<string, string> = {}, environment = {}) {
  const folder = `suite-${++folders}`;
  for (const [name, text] of Object.entries(others)) write(join(folder, name), text);
  const file = write(join(folder, 'suite.yaml'), HEAD + suite);
  return readSuiteFile(file, environment).catch((error: Error) => {
    throw new Error(error.message.replaceAll(`${dirname(file)}/`, ''));
  });
}
const scenariosOf = async (...given: Parameters<typeof read>) => contentsOf((await read(...given)).suite).scenarios;
const idsOf = async (...given: Parameters<typeof read>) => (await scenariosOf(...given)).map(({ id }) => id);
const mistakesIn = (...given: Parameters<typeof read>) =>
  read(...given).then(
    () => 'none',
    (error: Error) => error.message,
  );
const named = (name: string) => `scenarios: [{ name: ${name}, script: [Hi] }]`;

describe('include', () => {
  it('takes its own scenarios, and then each matching file once, in order', async () => {
    const files = {
      's/b.yaml': named('B'),
      's/a.yaml': named('A'),
      's/z/c.json': '{"scenarios":[{"name":"C","script":["Hi"]}]}',
    };
    expect(await idsOf(`include: [s/b.yaml, '**/*.{yaml,json}']\n${named('Own')}`, files)).toEqual([
      'own',
      'b',
      'a',
      'c',
    ]);
  });

  it('takes a name with brackets as it is, and fills in variables', async () => {
    const [scenario] = await scenariosOf(
      'include: ["${SET}"]',
      { '[eu].yaml': named('"${WHO}"') },
      { SET: '[eu].yaml', WHO: 'Ann' },
    );
    expect(scenario!.name).toBe('Ann');
  });

  it("shares a file's criteria with all, and keeps its defaults to itself", async () => {
    const files = { 'a.yaml': `criteria: [Is kind]\ndefaults: { group: First }\n${named('A')}`, 'b.yaml': named('B') };
    const planned = planScenarios((await read('include: [a.yaml, b.yaml]\ndefaults: { group: Rest }', files)).suite);
    expect(planned.map(({ group, criteria }) => [group, criteria.length])).toEqual([
      ['First', 1],
      ['Rest', 1],
    ]);
  });

  it.each([
    ['include:\n  - a.yaml\n  - lost/*.yaml', ONE, /^suite.yaml:5: include\[1\]: No file matches `lost\/\*.yaml`/],
    ['include: ["suite.*"]', ONE, /^suite.yaml:3: include\[0\]: No file matches/],
    [`include:\n${ONE}`, ONE, /^suite.yaml:3: include: List files/],
    ['include: ["${UNSET}"]', ONE, /^suite.yaml:3: include\[0\]: UNSET is not set/],
    ['include: [a.yaml]', '# Nothing yet\n', /^a.yaml:1: An included file holds `scenarios:`/],
    ['include: [a.yaml]', 'criteria: [Kind]\nscenarios: []', /^a.yaml:2: scenarios: This file has no scenarios/],
    ['include: [a.yaml]', 'defaults: { group: G }', /^a.yaml:1: .*for its own alone/],
    ['include: [a.yaml]', `${ONE}critera: [Kind]`, /^a.yaml:2: critera: .*`criteria`/],
    ['include: [a.yaml]', `${ONE}include: [b.yaml]`, /^a.yaml:2: include: .*the suite's own `include`/],
    ['include: [a.yaml]', 'scenarios:\n  - name: A\n\tscript: [Hi]', /^a.yaml:3: /],
    [
      'include: [a.yaml]',
      'scenarios:\n  - name: A\n    objective: ${UNSET}',
      /^a.yaml:3: scenarios\[0\].objective: UNSET/,
    ],
    [
      `include: [a.yaml]\n${named('Own')}`,
      'scenarios:\n  - name: A\n    script: [Hi]\n    criteria:\n      - called: get_ordr',
      /^a.yaml:5: scenarios\[0\].criteria\[0\].called: .*get_order/,
    ],
    ['include: [a.yaml]\ncriteria: [Kind]', `${ONE}criteria:\n  - called: nope`, /^a.yaml:3: criteria\[0\].called: /],
  ])('names the place of a mistake: %j with %j', async (suite, included, mistake) =>
    expect(await mistakesIn(suite, { 'a.yaml': included })).toMatch(mistake),
  );

  it('adds a first scenario to a suite that only includes', async () => {
    const { path } = await read('include: [a.yaml]', { 'a.yaml': ONE });
    const added = { name: 'New', script: ['Hi'], history: [{ agent: 'It is ${amount}.' }] };
    const json = write(
      `suite-${folders}/suite.json`,
      '{ "name": "S", "agent": { "name": "B", "type": "openai-chat", "baseUrl": "http://127.0.0.1/v1", "model": "m" }, "include": ["a.yaml"] }',
    );
    for (const [name, file] of [
      ['edited.yaml', path],
      ['edited.json', json],
    ] as const) {
      const { suite } = await readSuiteFile(write(`suite-${folders}/${name}`, await textWithScenario(file, added)), {});
      expect(suite.scenarios).toEqual([added, { name: 'A', script: ['Hi'] }]);
    }
  });
});

describe('defaults', () => {
  const DEFAULTS = `x-calm: &calm { persona: Calm }
defaults:
  <<: *calm
  facts: { email: a@b.c, price: 1.10, home: { city: Oslo, zip: 0150 } }
  toolResponses:
    get_order: [{ returns: usual }]
    refund: [{ returns: done }]
  criteria:
    - says: 89.50
`;

  it('merge mappings, and add criteria and rules', async () => {
    const own = `{ name: A, script: [Hi], persona: null, facts: { home: { city: Bergen } }, criteria: [Kind],
      toolResponses: { get_order: [{ when: { id: 7 }, error: Lost }], refund: [{ error: Down }] } }`;
    expect((await read(`${DEFAULTS}scenarios:\n  - ${own}`)).suite.scenarios).toEqual([
      {
        name: 'A',
        script: ['Hi'],
        facts: { email: 'a@b.c', price: '1.10', home: { city: 'Bergen', zip: '0150' } },
        toolResponses: {
          get_order: [{ when: { id: 7 }, error: 'Lost' }, { returns: 'usual' }],
          refund: [{ error: 'Down' }],
        },
        criteria: [{ text: 'Kind' }, { says: '89.50' }],
      },
    ]);
  });

  it.each(['null', '[]'])('keep their criteria beside `criteria: %s`', async (criteria) => {
    const [scenario] = await scenariosOf(`${DEFAULTS}scenarios: [{ name: A, script: [Hi], criteria: ${criteria} }]`);
    expect(scenario!.criteria).toMatchObject([{ says: '89.50' }]);
  });

  it('have a mistake told once, where it is written', async () => {
    const scenarios = 'scenarios: [{ name: A, script: [Hi], criteria: [Kind] }, { name: B, script: [Hi] }]';
    const told = await mistakesIn(`${DEFAULTS}    - called: nope\ninclude: [a.yaml]`, { 'a.yaml': scenarios });
    expect(told).toMatch(/^suite.yaml:12: defaults.criteria\[1\].called: [^\n]+$/);
  });

  it.each([
    ['{ name: Same }', 'cannot have a default'],
    ['[a]', "Give a scenario's keys"],
    ['{ criteria: Kind }', 'defaults.criteria: Give a list'],
    ['{ criteria: [{ neverSays: "{{case.secret}}" }] }', 'needs `cases`'],
  ])('refuse %s', async (defaults, mistake) =>
    expect(await mistakesIn(`defaults: ${defaults}\nscenarios: [{ name: A, script: [Hi], criteria: [B] }]`)).toContain(
      mistake,
    ),
  );
});

describe('a table of cases', () => {
  const table = (cases: string, name = 'Refund of {{case.amount}}') => `scenarios:
  - name: ${name}
    cases: ${cases}
    maxTurns: '{{case.turns}}'
    facts: { amount: '{{case.amount}}' }
    script: ['I paid {{ case.amount }} on {{today-2d}}, {{name}}.']
    criteria:
      - { called: refund, with: { amount: '{{case.amount}}', id: '{{case.id}}' } }
      - { says: '{{case.amount}}' }
      - { matches: '^{{case.amount}}' }
`;

  it.each([
    ['listed', "[{ amount: 89.50, turns: 3, id: '7' }]", ''],
    ['in CSV', 'c.csv', 'amount,turns,id:text\n89.50,3,7\n'],
    [
      'from a spreadsheet',
      'c.csv',
      '\ufeffsep=;\r\nRefunds;;\r\n\r\nID : text;Turns;Amount;Note\r\n"7";3; 89.50;"a;b"\r\n;;;\r\n',
    ],
  ])('reads a value as its place would, %s', async (_, cases, csv) => {
    expect(await scenariosOf(table(cases), { 'c.csv': csv })).toMatchObject([
      {
        name: 'Refund of 89.50',
        maxTurns: 3,
        facts: { amount: '89.50' },
        script: ['I paid 89.50 on {{today-2d}}, {{name}}.'],
        criteria: [{ with: { amount: 89.5, id: '7' } }, { says: '89.50' }, { matches: '^89\\.50' }],
      },
    ]);
  });

  it('may give whole lists, criteria and keys', async () => {
    const suite = `scenarios:
      - { id: t, name: T, script: '{{case.lines}}', criteria: ['{{case.check}}'], context: { '{{case.user.key}}': 1 },
          cases: [{ lines: [a, b], check: { says: c }, user: { key: k } }] }
criteria: [{ text: Kind, appliesTo: [t] }]`;
    const [planned] = planScenarios((await read(suite)).suite);
    expect(planned).toMatchObject({
      script: ['a', 'b'],
      context: { k: 1 },
      criteria: [{ text: 'Kind' }, { says: 'c' }],
    });
  });

  it.each([
    ['[]', '', /^suite.yaml:5: scenarios\[0\].cases: List at least one/],
    ['', '', /^suite.yaml:5: scenarios\[0\].cases: List at least one/],
    ['lost.csv', '', /^suite.yaml:5: scenarios\[0\].cases: lost.csv: There is no such file/],
    ['c.csv', '', /^c.csv:1: The table has no cases/],
    ['c.csv', 'amount,turns,id\n,,\n', /^c.csv:1: The table has no cases/],
    ['c.csv', 'amount,turns,id\n1,2,a\n"2,2,b\n3,2,c\n', /^c.csv:3: A quote opens/],
    ['c.csv', 'amount,turns,id\n1,2,a,b\n', /^c.csv:2: This row has more cells/],
    ['c.csv', 'amount,turns,id,id\n1,2,a,b\n', /^c.csv:1: Two columns/],
    ['c.csv', 'amount,turns,id\n1,2,a\n1,3,b\n', /^c.csv:3: An earlier case also gives the id `refund-of-1`/],
    [
      'c.csv',
      'amount;turns;id\n1,500;2;a\n',
      /^suite.yaml:10: .*Write `1,500` as a plain number.*\(In the case at c.csv:2.\)$/,
    ],
    [
      'c.csv',
      'amount,turns,id\n1,2,a\n2,many,b\n',
      /^suite.yaml:6: scenarios\[0\].maxTurns: .*\(In the case at c.csv:3.\)$/,
    ],
    ['c.csv', 'amount,turns,id\n1,2,a\n$5,2,b\n', /^suite.yaml:10: .*Write `\$5` as a plain number.*c.csv:3.\)$/],
    ['[{ amount: 1, turn: 2, id: a }]', '', /^suite.yaml:6: .*The case has no `turns`.*`turn`/],
  ])('refuses %j with %j', async (cases, csv, mistake) =>
    expect(await mistakesIn(table(cases), { 'c.csv': csv })).toMatch(mistake),
  );

  it('gives a row the same id wherever it stands, and whatever other rows there are', async () => {
    const value = fc.oneof(
      fc.integer({ min: -3, max: 3 }),
      fc.stringMatching(/^[a-c.!é]{1,3}$/),
      fc.nat(3).map((n) => `${'long '.repeat(12)}${n}`),
    );
    const head = fc.constantFrom({ name: 'At {{case.v}}' }, { name: 'Same' }, { id: 'own', name: 'At {{case.v}}' });
    const idsBy = (fields: object, values: unknown[]) =>
      idsOf(`scenarios: [${JSON.stringify({ ...fields, script: ['Hi'], cases: values.map((v) => ({ v })) })}]`);
    await fc.assert(
      fc.asyncProperty(head, fc.uniqueArray(value, { minLength: 2, maxLength: 8 }), async (fields, values) => {
        const ids = await idsBy(fields, values);
        expect(new Set(ids).size).toBe(values.length);
        expect(await idsBy(fields, values.slice(1).reverse())).toEqual(ids.slice(1).reverse());
      }),
      { seed: 17, numRuns: 60 },
    );
    expect(await idsBy({ name: 'Refund after {{case.v}} days' }, [29])).toEqual(['refund-after-29-days']);
  });

  it('is refused before it grows past the limit', async () => {
    const cases = JSON.stringify(Array.from({ length: 1000 }, (_, n) => ({ n })));
    expect(await mistakesIn(`scenarios: [{ name: A, objective: ${'x'.repeat(1e6)}, cases: ${cases} }]`)).toContain(
      'exceed 64 MiB',
    );
  });
});

describe('facts and dates', () => {
  const played = async (suite: string, day = '2028-03-31') =>
    planScenarios((await read(suite)).suite).map((scenario) => onDay(scenario, day));

  it('are filled on the day, in the scenario and its shared criteria', async () => {
    const suite = `criteria: [{ matches: '{{facts.email}}' }]
scenarios:
  - name: On {{today}}
    facts: { email: a+b@c.de, came: '{{today-31d}}', count: 2 }
    history: [{ agent: '{{today-1mo}} {{today+1y}} {{ today + 2w }}' }]
    script: ['{{facts.came}} {{todays}} {{input.x}}', '{{facts.count}}']
    toolResponses: { get_order: [{ returns: { count: '{{facts.count}}' } }] }`;
    expect(await played(suite)).toMatchObject([
      {
        name: 'On {{today}}',
        history: [{ agent: '2028-02-29 2029-03-31 2028-04-14' }],
        script: ['2028-02-29 {{todays}} {{input.x}}', '2'],
        toolResponses: { get_order: [{ returns: { count: 2 } }] },
        criteria: [{ matches: 'a\\+b@c\\.de' }],
      },
    ]);
  });

  it('stay text where the suite cannot have meant them, or says so', async () => {
    const script = ['{{case.x}} {{facts.x}}'];
    const scenarios = [
      { name: 'A', script },
      { name: 'B', script: ['{{today}}'], criteria: [{ says: '{{facts.x}}' }], placeholders: false },
    ];
    const [first, second] = await played(suiteText({ scenarios }));
    expect(first!.script).toEqual(script);
    expect(second).toMatchObject({ script: ['{{today}}'], criteria: [{ says: '{{facts.x}}' }] });
    expect(second).not.toHaveProperty('placeholders');
  });

  it.each([
    ["script: ['{{today-31}}']", '', /script\[0\]: `{{today-31}}` is not a date/],
    ["script: ['{{today-9999y}}']", '', /is not a date/],
    ["script: ['{{facts.emial}}'], facts: { email: a }", '', /script\[0\]: .*Did you mean `email`/],
    ["script: [Hi], criteria: [{ neverSays: '{{facts.card}}' }]", '', /neverSays: .*has no `facts`/],
    ['script: [Hi]', "criteria: [{ neverSays: '{{facts.card}}' }]", /In the shared criterion .*has no `facts`/],
    ["script: [Hi], facts: { a: '{{facts.b}}', b: 1 }", '', /A fact cannot hold another/],
    [
      "script: [Hi], facts: { id: 7 }, criteria: [{ called: refund, with: { id: '{{facts.id}}' } }]",
      '',
      /with.id: `{{facts.id}}` is 7/,
    ],
    ['script: [Hi], history: [{ customer: Hello }]', '', /history: End the history with the agent's/],
  ])('refuse %s %s', async (fields, rest, mistake) =>
    expect(await mistakesIn(`scenarios: [{ name: A, ${fields} }]\n${rest}`)).toMatch(mistake),
  );
});
