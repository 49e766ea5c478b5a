import { useNavigate } from '@tanstack/react-router';
import { body, type Schemas } from '@greenroom/sdk';
import { useAgents } from '../api/agents.ts';
import { api } from '../api/client.ts';
import { useAction } from '../api/use-action.ts';
import { useDraft } from '../form/field.ts';
import { DialogForm } from '../form/form.tsx';
import { ChoiceField, TextField } from '../form/inputs.tsx';
import { DialogButton } from '../ui/dialog-button.tsx';
import { ShowMore } from '../ui/show-more.tsx';

export const NewSuiteButton = ({ agentId }: { agentId?: string }) => (
  <DialogButton label="New suite">{(close) => <NewSuiteForm agentId={agentId} close={close} />}</DialogButton>
);

function NewSuiteForm({ agentId, close }: { agentId?: string; close: () => void }) {
  const navigate = useNavigate();
  const agents = useAgents();
  const draft = useDraft<Schemas['NewSuite']>({ name: '', agentId });
  const create = useAction(
    () => body(api.POST('/v1/suites', { body: draft.value })),
    ({ id }) => navigate({ to: '/suites/$suiteId/tests', params: { suiteId: id } }),
  );
  const suite = draft.fieldOf(create.error);
  return (
    <DialogForm action={create} submit="Create suite" onCancel={close}>
      <TextField field={suite.at('name')} label="Name" keepEmpty data-autofocus />
      {!agentId && (
        <>
          <ChoiceField
            field={suite.at('agentId')}
            label="The agent that it tests"
            data={agents.data?.map(({ id, name }) => ({ value: id, label: name }))}
            nothingFoundMessage="Connect an agent first"
          />
          <ShowMore query={agents} label="Offer more agents" />
        </>
      )}
    </DialogForm>
  );
}
