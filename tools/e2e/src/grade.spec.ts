import { describe, expect, it } from '@jest/globals';
import { greenroom, type Schemas } from '@greenroom/sdk';
import { judgeScores, MODES, useInstallation, useStandIn } from '@greenroom/testing';

const chat = (reply: string, fields: object = {}) => ({
  transcript: [
    { role: 'user', content: 'Book it, please.' },
    { role: 'tool', text: 'book', input: { room: 7 }, output: 'ok' },
    { role: 'agent', text: reply },
  ],
  ...fields,
});
const labelled = (reply: string, label: string) => chat(reply, { criteria: [{ text: 'The room is booked', label }] });
const jsonLines = (...items: object[]) => items.map((item) => JSON.stringify(item)).join('\n');

describe.each(MODES)('grade, %s', (mode) => {
  const standIn = useStandIn();
  const g = useInstallation(mode, () => ({
    env: { GREENROOM_MODEL: 'judge', OPENAI_BASE_URL: standIn.models.judge.baseUrl },
  }));
  const grade = (text: string, ...args: string[]) =>
    g.reported<Schemas['Grades'] & { counts: object }>('grade', g.write('chats.jsonl', text), ...args);

  it('measures the judge against labels that it never sees', async () => {
    standIn.answer('judge', (asked) => judgeScores(asked, Number(/score=(\d+)/.exec(asked.text)?.[1] ?? Number.NaN)));
    const items = [
      labelled('score=9', 'passed'),
      labelled('score=9', 'failed'),
      labelled('score=1', 'failed'),
      labelled('score=1', 'failed'),
      labelled('Hm.', 'passed'),
    ];
    const { code, stdout, report } = await grade(`\uFEFF${jsonLines(...items).replaceAll('\n', '\r\n')}\r\n\r\n`);
    expect(report.agreement).toMatchObject({ compared: 4, unresolved: 1, accuracy: 0.75, kappa: 0.5, falsePasses: 1 });
    expect(report.grades.map(({ id }) => id)).toEqual(['1', '2', '3', '4', '5']);
    expect([code, stdout]).toEqual([1, expect.stringContaining('accuracy 75% of 4 verdicts, kappa 0.50')]);
    expect(standIn.requests.judge.map(({ text }) => text).join()).not.toMatch(/label|passed|failed/);
  });

  it('runs checks, and trusts an absence only where the recording is complete', async () => {
    const criteria = [{ called: 'book', with: { room: 7 } }, { neverCalled: 'cancel' }];
    const items = [chat('Done.', { criteria }), chat('Done.', { criteria, complete: ['tools'] })];
    const { code, report } = await grade(jsonLines(...items), '--criterion', 'The agent is brief');
    expect(report.grades.map(({ outcome }) => outcome)).toEqual(['unresolved', 'passed']);
    expect([code, report.agreement, report.grades[1]?.criteria.length]).toEqual([3, undefined, 3]);
  });

  it('names the line of each mistake, and calls nobody', async () => {
    const items = [
      labelled('Done.', 'passed'),
      labelled('Done.', 'yes'),
      chat('Done.', { criteria: [{ matches: '(' }] }),
    ];
    const { code, stderr } = await grade(`${jsonLines(...items, chat('Done.'))}\n{"transcript": [`);
    const places = ['2: criteria.0.label', '3: criteria.0.matches', '4: criteria', '5: Write each'];
    expect(stderr.trim().split('\n')).toEqual(places.map((place) => expect.stringContaining(`chats.jsonl:${place}`)));
    expect([code, standIn.requests.judge.length]).toEqual([2, 0]);
  });

  it('sends a named judge its key, and stops when that is refused', async () => {
    standIn.answer('judge', ({ headers }) => ({ status: 401, body: `Bad key: ${headers.authorization}` }));
    g.env.OTHER_KEY = 'a-long-and-private-key';
    const judge = ['--judge', 'other', '--judge-url', standIn.models.judge.baseUrl, '--judge-key-from', 'OTHER_KEY'];
    const items = Array.from({ length: 9 }, () => labelled('Done.', 'passed'));
    const { code, stdout, report } = await grade(jsonLines(...items), '--concurrency', '1', ...judge);
    expect([code, report.counts]).toEqual([3, { passed: 0, failed: 0, unresolved: 9 }]);
    expect(standIn.requests.judge.map(({ headers }) => headers.authorization)).toEqual([`Bearer ${g.env.OTHER_KEY}`]);
    expect(stdout + JSON.stringify(report)).not.toContain(g.env.OTHER_KEY);
  });

  it("sends each of a tenant's concurrent requests its own key", async () => {
    const { client } = await g.serve();
    const names = ['a', 'b', 'c', 'd', 'e', 'f'];
    const gradeWith = (name: string) => {
      const judge = { ...standIn.models.judge, apiKey: `the-key-of-${name}` };
      const body = {
        conversations: [{ id: name, ...labelled(`Done for ${name}.`, 'passed') }],
        judge,
      } as Schemas['GradeRequest'];
      return client.POST('/v1/grade', { body });
    };
    await Promise.all(names.map(gradeWith));
    const sent = standIn.requests.judge.map(({ text, headers }) => [
      /Done for (\w)/.exec(text)![1],
      headers.authorization,
    ]);
    expect(Object.fromEntries(sent)).toEqual(
      Object.fromEntries(names.map((name) => [name, `Bearer the-key-of-${name}`])),
    );
  });

  it('gives the figures through the API, and lends a tenant only the model on offer', async () => {
    const { client, url } = await g.serve();
    const body = { conversations: [{ id: 'a', ...labelled('Done.', 'failed') }] } as Schemas['GradeRequest'];
    expect((await client.POST('/v1/grade', { body })).data?.agreement).toMatchObject({ falsePasses: 1 });
    const tenant = (await client.POST('/v1/tenants', { body: { name: 'Acme' } })).data!;
    const gradeBy = async (model: string) =>
      (await greenroom({ url, key: tenant.apiKey }).POST('/v1/grade', { body: { ...body, judge: { model } } })).data;
    expect((await gradeBy('judge'))?.grades).toMatchObject([{ outcome: 'passed' }]);
    expect((await gradeBy('dearer'))?.grades).toMatchObject([{ outcome: 'unresolved', fault: { stopsRun: true } }]);
    expect(standIn.requests.judge).toHaveLength(2);
  });
});
