import { beforeAll, describe, expect, it } from '@jest/globals';
import { blanked, chain, headOf, parseEvent, stampOf } from '@greenroom/backend';
import { TOMBSTONES, type NewEvent } from '@greenroom/contracts';
import { MODES, useInstallation, useStandIn } from '@greenroom/testing';
import { editLog, type Row } from '../stored.ts';

const standIn = useStandIn();
const scenarios = ['a', 'b'].map((id) => ({ id, name: id, script: [`I am ${id}`], criteria: [{ neverSays: 'zzz' }] }));

type Edit = (rows: Row[]) => Row[];
const lastOf = (rows: Row[], prefix: string) => rows.findLast(({ stream }) => stream.startsWith(prefix))!;
const changing =
  (find: (rows: Row[]) => Row | undefined, change: (line: string) => string): Edit =>
  (rows) => {
    const found = find(rows)!;
    return rows.map((row) => (row === found ? { ...row, line: change(row.line) } : row));
  };
const forgeActor = (line: string) => line.replace(/"actor":"[^"]*"/, '"actor":"someone-else"');
const ofType = (type: string) => (rows: Row[]) => rows.find(({ line }) => parseEvent(line).type === type);
const without = (text: string) => (rows: Row[]) => rows.filter(({ stream }) => !stream.includes(text));

/** Adds a tombstone whose chain is sound, with the signature of the one before or with none. */
function withTombstone(rows: Row[], runId: string, { isSigned }: { isSigned: boolean }): Row[] {
  const last = parseEvent(lastOf(rows, TOMBSTONES.stream).line);
  const proof = isSigned && 'proof' in last.data ? last.data.proof : undefined;
  const data = { tenant: 'operator', runId, suiteId: 'shop', number: 1, seal: '', proof };
  const event: NewEvent = { type: 'RunErased', data };
  return [...rows, ...chain(TOMBSTONES, headOf(last), [event], stampOf({ actor: 'operator', causation: '' })).events];
}

describe.each(MODES)('audit, %s', (mode) => {
  const greenroom = useInstallation(mode);
  let runId: string;

  beforeAll(async () => {
    ({ runId } = (await greenroom.run(standIn.suite({ id: 'shop', scenarios }))).report);
    await greenroom.cli(
      'push',
      greenroom.write('other.json', standIn.suite({ id: 'other', name: 'Other', scenarios })),
    );
    expect(await greenroom.cli('erase', 'scenario', 'other', 'b')).toMatchObject({ code: 0 });
  });

  async function expectCaught(edit: Edit, message: RegExp, ...options: string[]) {
    const rows = await editLog(greenroom, edit);
    const exit = await greenroom.cli('audit', ...options);
    await editLog(greenroom, () => rows);
    expect(exit).toMatchObject({ code: 1, stdout: expect.stringMatching(message) });
  }

  it('notices a deleted run and a forged actor with no checkpoint', async () => {
    await expectCaught(without(runId), new RegExp(`run/${runId}: It is missing`));
    await expectCaught(
      changing((rows) => lastOf(rows, 'suite/shop'), forgeActor),
      /suite\/shop: /,
    );
  });

  it('writes a small checkpoint, which the growing log goes on agreeing with', async () => {
    expect(await greenroom.cli('audit', '--out', 'first.json')).toMatchObject({ code: 0 });
    expect(greenroom.read('first.json').length).toBeLessThan(500);
    await greenroom.cli('rotate-key', 'signing');
    await greenroom.cli('erase', 'suite', 'other');
    await greenroom.cli('push', 'other.json');
    expect(await greenroom.cli('audit', '--checkpoint', 'first.json', '--out', 'second.json')).toMatchObject({
      code: 0,
    });
  });

  it.each<[string, Edit, RegExp]>([
    ["a stream's last event, changed", changing((rows) => lastOf(rows, 'agent/'), forgeActor), /agent\/.*It differs/],
    ['a stream that is cut', (rows) => rows.filter((row) => row !== lastOf(rows, 'run/')), /run\/.*cut short/],
    ['a line that is no event', changing(ofType('CustomerSpoke'), () => '{'), /attempt\/.*cannot be read/],
    [
      'an unsigned tombstone',
      (rows) => withTombstone(without(runId)(rows), runId, { isSigned: false }),
      /not signed[^]*missing/,
    ],
    [
      'a borrowed signature',
      (rows) => withTombstone(without(runId)(rows), runId, { isSigned: true }),
      /not signed[^]*missing/,
    ],
    [
      'an event blanked without a tombstone',
      changing(ofType('AgentReplied'), (line) => blanked(parseEvent(line)).line),
      /no signed tombstone/,
    ],
    ['a forged actor in an erased event', changing(ofType('EventErased'), forgeActor), /suite\/other/],
    ["the loss of the audits' own records", without('audit/'), /does not hold the checkpoint/],
  ])('catches %s after a checkpoint', (_, edit, message) => expectCaught(edit, message, '--checkpoint', 'second.json'));

  it('refuses a checkpoint that was changed, and a file that is none', async () => {
    greenroom.write('changed.json', { ...(JSON.parse(greenroom.read('first.json')) as object), takenAt: '2020-01-01' });
    expect(await greenroom.cli('audit', '--checkpoint', 'changed.json')).toMatchObject({ code: 1 });
    expect(await greenroom.cli('audit', '--checkpoint', 'other.json')).toMatchObject({ code: 2 });
  });
});
