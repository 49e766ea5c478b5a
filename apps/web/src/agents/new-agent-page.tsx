import { Button } from '@mantine/core';
import { useNavigate } from '@tanstack/react-router';
import { body, type Schemas } from '@greenroom/sdk';
import { api } from '../api/client.ts';
import { useAction } from '../api/use-action.ts';
import { useDraft } from '../form/field.ts';
import { Form } from '../form/form.tsx';
import { SaveBar } from '../form/save-bar.tsx';
import { Failure } from '../ui/failure.tsx';
import { ButtonLink } from '../ui/links.tsx';
import { PageHeading } from '../ui/page-heading.tsx';
import { AgentFields } from './agent-fields.tsx';
import { withoutOtherTypes } from './agent-types.ts';

export function NewAgentPage() {
  const navigate = useNavigate();
  const draft = useDraft<Schemas['NewAgent']>({ agent: { name: '', type: 'openai-chat' } });
  const create = useAction(
    () => body(api.POST('/v1/agents', { body: { agent: withoutOtherTypes(draft.value.agent) } })),
    ({ id }) => navigate({ to: '/agents/$agentId', params: { agentId: id }, ignoreBlocker: true }),
  );
  return (
    <Form onSubmit={create.mutate}>
      <PageHeading title="Connect an agent" about="You can change all of this later" />
      <AgentFields agent={draft.fieldOf(create.error).at('agent').as()} />
      <SaveBar isDirty={draft.isDirty} notice={<Failure error={create.error} />}>
        <ButtonLink to="/" variant="default" ignoreBlocker>
          Cancel
        </ButtonLink>
        <Button type="submit" loading={create.isPending}>
          Save agent
        </Button>
      </SaveBar>
    </Form>
  );
}
