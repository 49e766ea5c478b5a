import { body, type Schemas } from '@greenroom/sdk';
import { counted } from '@greenroom/wording';
import { api } from '../api/client.ts';
import { inSuite, useSuiteId } from '../api/suites.ts';
import { useAction } from '../api/use-action.ts';
import { GroupField } from '../editor/group-field.tsx';
import { useDraft } from '../form/field.ts';
import { DialogForm } from '../form/form.tsx';
import { TextField } from '../form/inputs.tsx';
import { DialogButton } from '../ui/dialog-button.tsx';

export const GroupButton = (props: { scenarios: string[]; onDone: () => void }) => (
  <DialogButton label="Group" title={`Group ${counted(props.scenarios.length, 'scenario')}`}>
    {(close) => <GroupForm {...props} close={close} />}
  </DialogButton>
);

function GroupForm({ scenarios, onDone, close }: { scenarios: string[]; onDone: () => void; close: () => void }) {
  const suiteId = useSuiteId();
  const draft = useDraft<Schemas['Grouping']>({ scenarios });
  const assign = useAction(
    () => body(api.POST('/v1/suites/{suiteId}/groups/assign', { ...inSuite(suiteId), body: draft.value })),
    onDone,
  );
  return (
    <DialogForm
      action={assign}
      submit={draft.value.group ? 'Move to group' : 'Take out of their groups'}
      onCancel={close}
    >
      <GroupField
        field={draft.fieldOf(assign.error).at('group')}
        description="Choose one, type a new name, or leave it empty for no group"
      />
    </DialogForm>
  );
}

export const RenameGroupButton = ({ name }: { name: string }) => (
  <DialogButton label="Rename" title={`Rename ${name}`} variant="subtle" size="compact-xs">
    {(close) => <RenameForm from={name} close={close} />}
  </DialogButton>
);

function RenameForm({ from, close }: { from: string; close: () => void }) {
  const suiteId = useSuiteId();
  const draft = useDraft<Schemas['GroupRenaming']>({ from, to: from });
  const rename = useAction(
    () => body(api.POST('/v1/suites/{suiteId}/groups/rename', { ...inSuite(suiteId), body: draft.value })),
    close,
  );
  return (
    <DialogForm action={rename} submit="Rename" onCancel={close}>
      <TextField
        field={draft.fieldOf(rename.error).at('to')}
        label="New name"
        description="For all its scenarios, whatever the search shows"
        keepEmpty
        data-autofocus
      />
    </DialogForm>
  );
}
