import { Checkbox, Text } from '@mantine/core';
import { body, type Schemas } from '@greenroom/sdk';
import { api } from '../api/client.ts';
import { inRun, type Run } from '../api/runs.ts';
import { useAction } from '../api/use-action.ts';
import { useDraft } from '../form/field.ts';
import { DialogForm } from '../form/form.tsx';
import { ModelFields } from '../form/model-fields.tsx';
import { usePermissions } from '../session/permissions.tsx';
import { DialogButton } from '../ui/dialog-button.tsx';

interface Target {
  run: Run;
  /** Default: all. */
  conversations?: number[];
}

export const RescoreButton = (target: Target) => (
  <DialogButton label="Rescore">{(close) => <RescoreForm {...target} close={close} />}</DialogButton>
);

function RescoreForm({ run, conversations, close }: Target & { close: () => void }) {
  const { scope } = usePermissions();
  // A comparison stays on its saved plan.
  const offersCurrent = !scope?.runId && run.kind !== 'comparison';
  const draft = useDraft<Schemas['RescoreOptions']>({ conversations, currentCriteria: false });
  const rescore = useAction(
    () => body(api.POST('/v1/runs/{runId}/rescore', { ...inRun(run.id), body: draft.value })),
    close,
  );
  const options = draft.fieldOf(rescore.error);
  return (
    <DialogForm action={rescore} submit="Rescore" onCancel={close}>
      <Text c="dimmed">Judges what was recorded again, without calling the agent. Earlier evaluations are kept.</Text>
      {offersCurrent && (
        <Checkbox
          label="Use today's criteria and judge"
          description="With today's guidance for the judge"
          checked={options.value.currentCriteria}
          onChange={({ target }) => options.patch({ currentCriteria: target.checked })}
        />
      )}
      {!scope && (
        <Checkbox
          label="Use another judge"
          checked={Boolean(options.value.judge)}
          onChange={({ target }) => options.patch({ judge: target.checked ? { model: '' } : undefined })}
        />
      )}
      {options.value.judge && <ModelFields field={options.at('judge')} />}
    </DialogForm>
  );
}
