import { describe, expect, it } from '@jest/globals';
import { useStandIn } from '@greenroom/testing';
import { expectText, useWorkspace } from './use-workspace.ts';

const standIn = useStandIn();
const ui = useWorkspace();

describe('for someone who has never written JSON', () => {
  it('puts a check and the tool call that met it into words', async () => {
    standIn.answer('agent', [{ toolCalls: [{ name: 'refund', input: { amount: 89 } }] }]);
    const scenarios = [{ name: 'Refund', script: ['Hi'], criteria: [{ called: 'refund', with: { amount: 89 } }] }];
    const suiteId = await ui.push(standIn.suite({ agent: { tools: [{ name: 'refund' }] }, scenarios }));
    await ui.open(`/suites/${suiteId}/results/${await ui.run(suiteId)}?conversation=1`);
    await ui.button('The call to refund in turn 1', ui.group('Calls refund with amount 89')).click();
    await expectText(ui.page.locator('li[aria-current]:focus'), /refund.*amount\s*89/);
    expect(await ui.page.locator('main').textContent()).not.toMatch(/[{}]/);
  });

  it('says where to name a missing model', async () => {
    await ui.open(`/suites/${await ui.push(standIn.suite({ name: 'No models', models: undefined }))}`);
    await ui.button('Run').click();
    await expectText(ui.dialog, "needs a judge model. Name one in the suite's settings, or");
    expect(await ui.dialog.textContent()).not.toMatch(/[`_]/);
  });
});
