import { expect, it } from '@jest/globals';
import { body } from '@greenroom/sdk';
import { LOOPBACK_ALLOWED, TestTenant, useStandIn } from '@greenroom/testing';
import { expectText, useWorkspace } from './use-workspace.ts';

const standIn = useStandIn();
const workspace = useWorkspace('embedded', { env: LOOPBACK_ALLOWED });

it("shows the operator every tenant's runs, and cancels one", async () => {
  const { page, client, installation } = workspace;
  const [done, stuck] = [await TestTenant.create(installation), await TestTenant.create(installation)];
  await done.run(standIn.suite({ name: 'Returns' }));
  standIn.answer('agent', () => new Promise<string>(() => {}));
  const runId = await stuck.start(await stuck.push(standIn.suite({ name: 'Billing' })));

  await workspace.open('/operator');
  await expectText(page.getByRole('main'), 'This page is for the operator');
  const { token } = await body(client.POST('/v1/sign-in-links', { params: { query: { overview: true } } }));
  await page.goto(`${workspace.url}/operator#key=${token}`);
  await expectText(workspace.panel('Runs'), /Acme: Billing, run 1.*last progress.*Acme: Returns, run 1.*1 of 1 passed/);
  await workspace.expectAccessible();

  page.once('dialog', (dialog) => void dialog.accept());
  await workspace.button('Cancel Acme: Billing, run 1').click();
  expect((await stuck.finished(runId)).stop?.reason).toBe('cancelled');
  await page.getByText('Running', { exact: true }).click();
  await expectText(workspace.panel('Runs'), 'No such runs');
});
