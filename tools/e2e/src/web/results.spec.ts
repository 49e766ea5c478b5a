import { readFileSync } from 'node:fs';
import { describe, expect, it } from '@jest/globals';
import { judgeScores, STAND_IN_AGENT_TEXT, STAND_IN_CLOSING, STAND_IN_OPENING, useStandIn } from '@greenroom/testing';
import { expectText, useWorkspace } from './use-workspace.ts';

const standIn = useStandIn();
const ui = useWorkspace();

const MARKUP = '<img src=x onerror="alert(1)"><b>No refund</b>';

/** Opens a run whose one conversation the judge failed, quoting the agent. */
async function openFailedRun(name: string) {
  standIn.answer('agent', [MARKUP]);
  standIn.answer('judge', (asked) => (asked.schema?.properties?.c1 ? judgeScores(asked, 2, ['No refund']) : undefined));
  const suiteId = await ui.push(standIn.suite({ name }));
  await ui.run(suiteId);
  standIn.reset();
  await ui.open('/latest');
}

const openConversation = () => ui.link(/^Order /).click();

describe('results', () => {
  it('shows a Full run as it happens, through a reload and a dropped connection', async () => {
    const [agent, judge] = [Promise.withResolvers<undefined>(), Promise.withResolvers<undefined>()];
    standIn.answer('agent', () => agent.promise).answer('judge', () => judge.promise);
    await ui.open(`/suites/${await ui.push(standIn.suite({ name: 'Live' }))}`);
    await expectText(ui.panel('Check the agent'), '1 conversation');
    await ui.page.getByText('Full', { exact: true }).click();
    await expectText(ui.panel('Check the agent'), '4 conversations');
    await ui.expectAccessible();
    await ui.button('Run').click();
    await ui.page.locator('[data-cell=running]').nth(3).waitFor();
    await expectText(ui.panel('Summary'), '4 to go');
    await ui.expectAccessible();

    await ui.link(/^Order Hurried/).click();
    await expectText(ui.panel('Transcript'), STAND_IN_OPENING);
    await ui.page.reload();
    await expectText(ui.panel('Transcript'), /Hello.*Under way/);
    agent.resolve(undefined);
    await expectText(ui.panel('Transcript'), STAND_IN_CLOSING);
    expect(await ui.panel('Transcript').getByRole('listitem').count()).toBe(4);

    await ui.link('Run 1').click();
    await expectText(ui.panel('Summary'), '4 to go');
    await ui.installation.service('gateway').kill();
    judge.resolve(undefined);
    await ui.installation.serve();
    await expectText(ui.panel('Summary'), /Passed.*4 passed first time/);
    await ui.page.locator('[data-cell=passed]').nth(3).waitFor();
  });

  it('opens a failure, jumps to its quote, retries, and shows both attempts', async () => {
    await openFailedRun('Retried');
    await ui.panel('Conversations').getByText('The agent helps').focus();
    await expectText(ui.page.getByRole('tooltip'), 'Scored 2.');
    await ui.panel('Recommendations').waitFor();
    await ui.expectAccessible();
    await ui.panel('Conversations').getByText('Passed', { exact: true }).click();
    await expectText(ui.panel('Conversations'), 'No passed conversations');
    await ui.panel('Conversations').getByText('Failed', { exact: true }).click();

    await openConversation();
    await ui.button('No refund').click();
    const quoted = ui.page.locator('li[aria-current]:focus');
    await expectText(quoted, MARKUP);
    expect(await quoted.locator('mark').textContent()).toBe('No refund');
    expect(await quoted.locator('img').count()).toBe(0);
    await ui.expectAccessible();

    await ui.button('Retry').click();
    await ui.page.getByRole('tab', { name: /Passed Attempt 2/, selected: true }).waitFor();
    await expectText(ui.panel('Transcript'), STAND_IN_AGENT_TEXT);
    await ui.page.getByRole('tab', { name: /Failed Attempt 1/ }).click();
    await expectText(ui.panel('Transcript'), MARKUP);
    await ui.expectAccessible();
    await ui.link('Run 1').click();
    await expectText(
      ui.panel('Summary'),
      /0 passed first time.*1 passed after recovery.*first finished, it was failed/,
    );
  });

  it('scrubs a replay with the keyboard', async () => {
    await openFailedRun('Replayed');
    await openConversation();
    await ui.link('Replay').click();
    await expectText(ui.panel('Replay'), 'Event 1 of');
    const [slider, steps] = [ui.page.getByRole('slider'), ui.panel('Transcript').getByRole('listitem')];
    expect(await steps.count()).toBe(0);
    await slider.press('ArrowRight');
    await expectText(steps, STAND_IN_OPENING);
    expect(await steps.count()).toBe(1);
    await ui.expectAccessible();
    await slider.press('End');
    await expectText(ui.panel('Criteria'), 'Scored 2.');
    expect(await steps.count()).toBe(4);
  });

  it('reviews a verdict, rescores, and keeps the earlier evaluations', async () => {
    await openFailedRun('Reviewed');
    await openConversation();
    await ui.button('Rescore').click();
    await ui.button('Rescore', ui.dialog).click();
    await expectText(ui.panel('Criteria'), 'Scored 9.');
    await ui.button('Review').click();
    await ui.input('Failed').check();
    await ui.input('Why').fill('It refused a fair refund.');
    await ui.button('Save review').click();
    await expectText(ui.panel('Criteria'), /Changed from passed to failed.*It refused a fair refund\./);
    await ui.input('Evaluation').click();
    await ui.page.getByRole('option').last().click();
    await expectText(ui.panel('Criteria'), 'Scored 2.');
    await ui.link('Overview').click();
    await expectText(ui.panel('The judge against your reviews'), /False passes\s*1/);
    await expectText(ui.panel('Needs attention'), 'The agent helps');
  });

  it('forks an attempt, and shows where the two part', async () => {
    await openFailedRun('Forked');
    await openConversation();
    await ui.button('Fork').click();
    await ui.button('Fork', ui.dialog).click();
    await expectText(ui.group('Original'), /They differ from here.*No refund/);
    await expectText(ui.group('Fork'), new RegExp(`They differ from here.*${STAND_IN_AGENT_TEXT}`));
    await ui.expectAccessible();
  });

  it('downloads an audit file that verifies', async () => {
    await openFailedRun('Downloaded');
    const [download] = await Promise.all([
      ui.page.waitForEvent('download'),
      ui.pick(ui.button('Download'), 'Signed audit file'),
    ]);
    const file = ui.installation.write('run.jsonl', readFileSync(await download.path()));
    expect((await ui.installation.cli('verify', file)).code).toBe(0);
  });
});
