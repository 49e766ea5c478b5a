import { Text } from '@mantine/core';
import { body, type Schemas } from '@greenroom/sdk';
import { VersionField } from '../agents/version-field.tsx';
import { api } from '../api/client.ts';
import { inSuite, useSuiteAgent, useSuiteId } from '../api/suites.ts';
import { useAction } from '../api/use-action.ts';
import { useDraft } from '../form/field.ts';
import { DialogForm } from '../form/form.tsx';
import { TextField } from '../form/inputs.tsx';
import { DialogButton } from '../ui/dialog-button.tsx';

export const SavePointButton = ({ version }: { version?: number }) => (
  <DialogButton label="Save a point">{(close) => <SavePointForm version={version} close={close} />}</DialogButton>
);

function SavePointForm({ version, close }: { version?: number; close: () => void }) {
  const suiteId = useSuiteId();
  const agent = useSuiteAgent(suiteId).data;
  const draft = useDraft<Schemas['NewPoint']>({ name: '', version });
  const save = useAction(
    () => body(api.POST('/v1/suites/{suiteId}/points', { ...inSuite(suiteId), body: draft.value })),
    close,
  );
  const point = draft.fieldOf(save.error);
  return (
    <DialogForm action={save} submit="Save point" onCancel={close}>
      <Text c="dimmed">Keeps this version of the agent and today's scenarios. Nothing is run.</Text>
      <TextField
        field={point.at('name')}
        label="Name"
        placeholder="Before the new refund policy"
        keepEmpty
        data-autofocus
      />
      <VersionField agent={agent} field={point.at('version')} label="Version" />
    </DialogForm>
  );
}
