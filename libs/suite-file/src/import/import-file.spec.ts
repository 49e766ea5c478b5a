import { describe, expect, it } from '@jest/globals';
import { importFile } from './import-file.ts';
import { useImports } from './imported.fixture.ts';

const { write, imported, importedFrom } = useImports();

describe('CSV', () => {
  const header = ['name', 'persona', 'objective', 'max turns', 'criteria', 'group', 'channels'];
  const rows = [
    [
      '00123',
      'NO',
      '"Refund, ""now""\nplease; ${THANKS}"',
      '8',
      '"- Is kind\n- States the amount"',
      'Refunds',
      'Chat/Email',
    ],
    ['Late', '', 'Find the parcel', '', 'Apologises | Gives a date', '', ''],
  ];
  const csv = (separator = ',', head = header) => [head, ...rows].map((cells) => cells.join(separator)).join('\n');

  it.each([
    ['clean', csv()],
    ['with a byte-order mark and CRLF', `\uFEFF${csv()}\n`.replaceAll('\n', '\r\n')],
    ['with semicolons', `sep=;\n${csv(';')}`],
    ['with channels in words', csv().replace('Chat/Email', 'Chat and E-mail')],
    ['with tabs', csv('\t')],
    ['with spaces after commas', csv(', ')],
    ['with other headings', csv(',', [' Name', 'PERSONA', 'Objective ', 'Max_Turns', 'Criteria', 'Group', 'Channel'])],
    ['with a title and empty rows', `Our "best" tests, May\n,,,\n\n${csv()}\n,,,,,,\n\n`],
  ])('is read %s', async (_, text) => {
    expect((await imported('a.csv', text)).scenarios).toEqual([
      {
        name: '00123',
        persona: 'NO',
        objective: 'Refund, "now"\nplease; ${THANKS}',
        maxTurns: 8,
        group: 'Refunds',
        channels: ['chat', 'email'],
        criteria: [{ text: 'Is kind' }, { text: 'States the amount' }],
      },
      { name: 'Late', objective: 'Find the parcel', criteria: [{ text: 'Apologises' }, { text: 'Gives a date' }] },
    ]);
  });

  it.each<[string | Uint8Array, string]>([
    ['a,b\n1,2', ':1: No header row'],
    ['name,objective,critera\nA,B,C', ':1: The column `critera` is unknown. Did you mean `criteria`?'],
    ['name,objective,Name\nA,B,C', ':1: Two columns give `name`'],
    ['name,objective\nA,Refund, please', ':2: This row has more cells'],
    ['name,objective\nA,B\nC,"Refund\nD,E', ':3: A quote opens here'],
    ['name,objective,max turns\n"A\nB",C,1\n\nD,E,many', ':5: scenarios[1].maxTurns: Give a whole number'],
    ['name,objective,criteria\nA,"Refund,Kind\nB,Ask,"Quick"', ':2: A quote opens here'],
    ['name,objective\n', 'no scenario'],
    [Buffer.from('name,objective\nGröße,B', 'latin1'), 'not UTF-8'],
  ])('is refused with the cause (%#)', async (text, message) => {
    await expect(imported('a.csv', text)).rejects.toThrow(message);
  });

  it('says that a column with no heading is left out, and which stored suite a push would replace', async () => {
    const { notes } = await imported('a.csv', 'name,criteria,,objective\nA,Kind,Never swears,B');
    expect(notes).toMatch(/no heading was left out. Line 2[^]*named `Imported scenarios`/);
  });

  it('lists what it leaves out or cannot be sure of', async () => {
    const { notes } = await imported('a.csv', 'name,objective,owner,criteria\nA,B,Ann,Kind; quick\nC,D,Bo,');
    expect(notes).toMatch(/`owner` was left out[^]*`;` was kept as one[^]*cannot run until you add one. In: `C`/);
  });
});

describe('tau2 tasks', () => {
  const task = {
    id: 3,
    description: { purpose: 'Cancel a trip' },
    user_scenario: {
      persona: 'Terse',
      instructions: {
        reason_for_call: 'Cancel.',
        known_info: 'Id 7',
        unknown_info: 'The date',
        task_instructions: null,
      },
    },
    initial_state: { initialization_data: { agent_data: { trips: {} } }, message_history: [{}] },
    evaluation_criteria: {
      actions: [
        { name: 'cancel', arguments: { id: '007', why: 'ill' }, compare_args: ['id'] },
        { name: 'transfer', arguments: { summary: 'x' }, compare_args: [] },
        { name: 'reboot', requestor: 'user' },
      ],
      communicate_info: ['1093.3', 'refund'],
      nl_assertions: ['Agent cancels.'],
    },
  };

  it('become scenarios with checks, and the rest is listed', async () => {
    const { scenarios, agent, notes } = await imported('tasks.json', [task]);
    expect(scenarios).toEqual([
      {
        id: 'task-3',
        name: 'Task 3: Cancel a trip',
        persona: 'Terse',
        objective: 'Cancel.\n\nWhat you do not know: The date',
        facts: { known: 'Id 7' },
        maxTurns: 30,
        state: { trips: {} },
        criteria: [
          { text: 'Agent cancels.' },
          { text: 'The agent leads the customer to do this themselves: reboot({})' },
          {
            endsLike: [
              { tool: 'cancel', with: { id: '007', why: 'ill' } },
              { tool: 'transfer', with: { summary: 'x' } },
            ],
          },
          { matches: '1,?0,?9,?3\\.3' },
          { says: 'refund' },
        ],
      },
    ]);
    expect(agent.tools?.map(({ name }) => name)).toEqual(['cancel', 'transfer']);
    expect(notes).toMatch(/`initial_state.message_history` was left out. In: `3`[^]*no tools here[^]*--world/);
  });

  it('require their reference calls only where tau2 does, and may each have a file', async () => {
    const byCalls = {
      ...task,
      id: 4,
      evaluation_criteria: { actions: task.evaluation_criteria.actions.slice(0, 2), reward_basis: ['ACTION'] },
    };
    const unchanged = { ...task, id: 5, evaluation_criteria: { actions: [] } };
    const world = { url: 'http://127.0.0.1:9/bank' };
    const suite = await importedFrom([write('4.json', byCalls), write('5.json', unchanged)], { world });
    expect([suite.world, ...suite.scenarios.map(({ criteria }) => criteria)]).toEqual([
      world,
      [{ called: 'cancel', with: { id: '007' } }, { called: 'transfer' }],
      [{ endsLike: [] }],
    ]);
  });

  it("take the agent's tools and policy from files", async () => {
    const tools = [{ name: 'cancel', description: 'Cancels' }, { name: 'transfer' }];
    const options = {
      tools: [write('tools.json', JSON.stringify(tools.map((tool) => ({ type: 'function', function: tool }))))],
      instructions: write('policy.md', 'Be fair.'),
    };
    expect((await imported('tasks.json', { tasks: [task] }, options)).agent).toMatchObject({
      tools,
      instructions: 'Be fair.',
    });
  });

  it('are refused for a basis that is unknown, which would drop their checks', () =>
    expect(imported('tasks.json', [{ ...task, evaluation_criteria: { reward_basis: ['db'] } }])).rejects.toThrow(
      'reward_basis[0]',
    ));

  it('are refused, not thinned out, when their criteria have another shape', async () => {
    await expect(imported('tasks.json', [{ ...task, evaluation_criteria: { nl_assertions: 'x' } }])).rejects.toThrow(
      'tasks.json:1: evaluation_criteria.nl_assertions',
    );
  });
});

describe('a promptfoo config', () => {
  it.each<[string, string | string[], object[]]>([
    ['not-contains-any', 'voucher, coupon', [{ neverSays: 'voucher' }, { neverSays: 'coupon' }]],
    ['not-icontains-any', '"1,000" ,, "a ""b\\"",', [{ neverSays: '1,000' }, { neverSays: 'a "b"' }]],
    ['contains-all', 'a,b', [{ says: 'a' }, { says: 'b' }]],
    ['contains-any', 'a, b', [{ anyOf: [{ says: 'a' }, { says: 'b' }] }]],
    ['not-contains-all', 'a, b', [{ anyOf: [{ neverSays: 'a' }, { neverSays: 'b' }] }]],
    ['not-regex', '\\d{16}', [{ neverMatches: '\\d{16}' }]],
    ['regex', '(?<=a)b\\1', []],
    ['equals', '1.5', [{ matches: '^\\s*1\\.5\\s*$' }]],
    ['not-starts-with', 'No', [{ neverMatches: '^No' }]],
    ['trajectory:tool-sequence', ['a', 'b'], [{ order: ['a', 'b'] }]],
    ['not-trajectory:tool-used', 'a', [{ neverCalled: 'a' }]],
    ['tool-call-f1', 'a, b', [{ called: 'a' }, { called: 'b' }, { onlyCalls: ['a', 'b'] }]],
    ['not-contains', '{{missing}}', []],
    ['not-contains-any', ['a, b'], [{ neverSays: 'a, b' }]],
    ['not-contains', 'a, b', [{ neverSays: 'a, b' }]],
    ['not-contains-any', 'a, "b', []],
  ])('reads %s with %j as promptfoo does', async (type, value, criteria) => {
    const assert = [
      { type: 'llm-rubric', value: 'Is kind' },
      { type, value },
    ];
    const { scenarios } = await imported('promptfooconfig.yaml', {
      prompts: ['Be brief.'],
      providers: ['openai:chat:small'],
      tests: [{ provider: 'promptfoo:simulated-user', vars: { instructions: 'Ask.' }, assert }],
    });
    expect(scenarios[0]!.criteria!.slice(1)).toEqual(criteria);
  });

  const scriptsOf = ({ scenarios }: { scenarios: { script?: string[] }[] }) =>
    scenarios.map(({ script }) => script?.[0]);

  it('makes each test of one turn a script, for each text in a list', async () => {
    const suite = await imported('config.yaml', {
      prompts: ['In {{ language }}: {{input}}', 'Unused'],
      assertionTemplates: { quick: { type: 'latency', threshold: 900, weight: 0 } },
      defaultTest: { vars: { language: 'French' } },
      tests: [
        {
          vars: { input: ['Hi', 'Bye'] },
          assert: [
            { $ref: '#/assertionTemplates/quick' },
            { type: 'assert-set', assert: [{ type: 'not-contains', value: '{{input}}' }] },
          ],
        },
        { description: 'Unfilled' },
      ],
      scenarios: [{ config: [{ vars: { language: 'Dutch' } }], tests: [{ vars: { input: 'Yes' } }] }],
    });
    expect(scriptsOf(suite)).toEqual(['In French: Hi', 'In French: Bye', 'In Dutch: Yes']);
    expect(suite.scenarios[1]!.criteria).toEqual([{ required: false, repliesWithin: '900ms' }, { neverSays: 'Bye' }]);
    expect([suite.agent.instructions, suite.notes]).toEqual([
      undefined,
      expect.stringMatching(/first prompt[^]*`Unfilled`/),
    ]);
  });

  it('takes instructions and a history from a prompt of messages', async () => {
    const roles = ['system', 'user', 'assistant', 'user'];
    write(
      'chat.json',
      ['Sell {{what}}.', 'Hi', 'Hello', '{{ask}}'].map((content, at) => ({ role: roles[at], content })),
    );
    const { agent, scenarios } = await imported('config.yaml', {
      prompts: 'file://chat.json',
      defaultTest: { vars: { what: 'shoes' } },
      tests: [{ vars: { ask: 'Say "9"' } }],
    });
    expect(agent.instructions).toBe('Sell shoes.');
    expect(scenarios).toEqual([
      { name: 'Test 1', script: ['Say "9"'], history: [{ customer: 'Hi' }, { agent: 'Hello' }] },
    ]);
  });

  it('makes tests that continue each other one script, with a turn for each check', async () => {
    const turn = (question: string, conversationId: string, type: string) => ({
      vars: { question },
      metadata: { conversationId },
      assert: [{ type, value: 'X' }],
    });
    const { scenarios } = await imported('config.yaml', {
      prompts: ['[{% for one in _conversation %}…{% endfor %} {{question}}]'],
      tests: [turn('Who?', 'a', 'llm-rubric'), turn('Other', 'b', 'contains'), turn('Where?', 'a', 'not-contains')],
    });
    expect(scenarios).toMatchObject([
      {
        script: ['Who?', 'Where?'],
        criteria: [{ text: "In its reply to the customer's message 1: X" }, { neverSays: 'X', turn: 2 }],
      },
      { script: ['Other'], criteria: [{ says: 'X', turn: 1 }] },
    ]);
  });

  it('follows tests into other files, and refuses one that is missing', async () => {
    write('a-tests.yaml', '- vars: { q: 007 }');
    write('b-tests.yaml', 'vars: { q: "file://q.txt" }');
    write('q.txt', 'From a file\n');
    write('c.csv', 'q,__expected1,__expected2,__description\nRow,"not-contains-any: a,b",Note: 1,Named');
    const config = { prompts: ['{{q}}'], tests: ['file://*-tests.yaml', 'c.csv'] };
    const suite = await imported('config.yaml', config);
    expect(scriptsOf(suite)).toEqual(['007', 'From a file', 'Row']);
    expect(suite.scenarios[2]).toMatchObject({
      name: 'Named',
      criteria: [{ neverSays: 'a' }, { neverSays: 'b' }, { matches: '^\\s*Note: 1\\s*$' }],
    });
    await expect(imported('config.yaml', { ...config, tests: 'file://gone.yaml' })).rejects.toThrow(
      'gone.yaml: There is no',
    );
  });

  it('gives the agent and the simulated-user tests, and lists the rest', async () => {
    write('lookup.json', JSON.stringify({ type: 'function', function: { name: 'lookup' } }));
    const { name, agent, scenarios, notes } = await imported('promptfooconfig.yaml', {
      description: 'Bank',
      prompts: ['Be brief.'],
      providers: [
        {
          id: 'openai:chat:small',
          config: { apiKey: 'sk-private', temperature: 0, tools: ['file://lookup.json', 'file://gone.json'] },
        },
      ],
      defaultTest: {
        provider: { id: 'promptfoo:simulated-user', config: { maxTurns: 4 } },
        assert: [{ type: 'not-contains', value: 'PIN' }],
      },
      tests: [
        {
          vars: { instructions: 'Ask for a loan.', sum: 900 },
          assert: [
            { type: 'llm-rubric', value: 'Offers {{sum}}' },
            { type: 'contains-any', value: ['a.b', 'c'] },
            { type: 'javascript', value: 'true' },
          ],
        },
        { description: 'No brief' },
        'file://more.py',
      ],
    });
    expect(name).toBe('Bank');
    expect(agent).toEqual({
      name: 'my-agent',
      type: 'openai-chat',
      baseUrl: 'https://api.openai.com/v1',
      model: 'small',
      parameters: { temperature: 0 },
      instructions: 'Be brief.',
      tools: [{ name: 'lookup' }],
    });
    expect(scenarios).toEqual([
      {
        name: 'Test 1',
        objective: 'Ask for a loan.',
        maxTurns: 4,
        criteria: [{ neverSays: 'PIN' }, { text: 'Offers 900' }, { anyOf: [{ says: 'a.b' }, { says: 'c' }] }],
      },
    ]);
    for (const left of ['`javascript`', '`No brief`', 'more.py', 'gone.json', 'config.apiKey'])
      expect(notes).toContain(left);
    expect(notes).not.toContain('sk-private');
  });
});

it('prints a suite file with its variables unexpanded', async () => {
  const suite = {
    name: 'Shop',
    agent: { name: 'a', type: 'openai-chat', baseUrl: '${URL}', model: 'm' },
    scenarios: [],
  };
  expect((await importFile([write('suite.json', JSON.stringify(suite))])).yaml).toContain('baseUrl: ${URL}');
  await expect(importFile([write('suite.json', JSON.stringify({ ...suite, nmae: 1 }))])).rejects.toThrow('nmae');
});
