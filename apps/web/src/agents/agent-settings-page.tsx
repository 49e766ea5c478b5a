import { Button, Fieldset, Text } from '@mantine/core';
import { body, type Schemas } from '@greenroom/sdk';
import { ofAgent, type AgentView } from '../api/agents.ts';
import { api } from '../api/client.ts';
import { useAction } from '../api/use-action.ts';
import { useDraft } from '../form/field.ts';
import { Form } from '../form/form.tsx';
import { SaveBar } from '../form/save-bar.tsx';
import { SaveFailure } from '../form/save-failure.tsx';
import { usePermissions } from '../session/permissions.tsx';
import { AgentFields } from './agent-fields.tsx';
import { useShownAgent } from './agent-layout.tsx';
import { withoutOtherTypes } from './agent-types.ts';

const editOf = ({ revision, draft }: AgentView): Schemas['AgentEdit'] => ({ revision, agent: draft });

export function AgentSettingsPage() {
  const agent = useShownAgent();
  const { canWrite } = usePermissions();
  const draft = useDraft(editOf(agent));
  const save = useAction(
    () => {
      const edit = { ...draft.value, agent: withoutOtherTypes(draft.value.agent) };
      return body(api.PUT('/v1/agents/{agentId}', { ...ofAgent(agent.id), body: edit }));
    },
    (saved) => draft.restart(editOf(saved)),
  );
  const edit = draft.fieldOf(save.error);
  // Publishing raises the revision too. Reload an unedited form, or its next save would be refused as stale.
  if (!draft.isDirty && draft.value.revision < agent.revision) draft.restart(editOf(agent));

  const failure = <SaveFailure save={save} draft={draft} theirs={editOf(agent)} />;
  return (
    <Fieldset variant="unstyled" disabled={!canWrite}>
      <Form onSubmit={save.mutate}>
        <AgentFields agent={edit.at('agent').as()} />

        {canWrite && (
          <SaveBar isDirty={draft.isDirty} notice={failure}>
            <Text c="dimmed" role="status" mr="auto" pl={6}>
              {draft.isDirty ? 'Unsaved changes' : 'The draft is saved'}
            </Text>
            <Button type="submit" loading={save.isPending} disabled={!draft.isDirty}>
              Save draft
            </Button>
          </SaveBar>
        )}
      </Form>
    </Fieldset>
  );
}
