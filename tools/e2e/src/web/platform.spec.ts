import { expect, it } from '@jest/globals';
import { body } from '@greenroom/sdk';
import { useStandIn } from '@greenroom/testing';
import { expectText, useWorkspace } from './use-workspace.ts';

const standIn = useStandIn();
const workspace = useWorkspace('embedded');

it("moves an agent to the platform's connection, and shows the platform's criteria", async () => {
  const { page, client } = workspace;
  const params = { path: { connectionName: 'house', libraryName: 'safety' } };
  await client.PUT('/v1/platform/connections/{connectionName}', {
    params,
    body: { tenants: 'all', type: 'model', baseUrl: standIn.model('agent').baseUrl, models: ['small', 'large'] },
  });
  await client.PUT('/v1/platform/criteria/{libraryName}', {
    params,
    body: { tenants: 'all', criteria: [{ text: 'The agent gives no legal advice' }, { neverSays: 'guarantee' }] },
  });
  const suiteId = await workspace.push(standIn.suite());
  const { agentId } = await body(client.GET('/v1/suites/{suiteId}', { params: { path: { suiteId } } }));

  await workspace.open(`/agents/${agentId}/settings`);
  await workspace.choose("Your platform's connection", 'house');
  await workspace.choose('Model', 'large');
  await workspace.button('Save draft').click();
  await expectText(page.getByRole('main'), 'The draft is saved');
  const { draft } = await body(client.GET('/v1/agents/{agentId}', { params: { path: { agentId } } }));
  expect(draft).toEqual({ name: 'support', type: 'openai-chat', connection: 'house', model: 'large' });

  await workspace.open(`/suites/${suiteId}/tests/criteria`);
  await expectText(workspace.panel("Your platform's criteria"), /no legal advice.*guarantee/);
  await workspace.expectAccessible();
});
