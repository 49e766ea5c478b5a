import { Select, Text } from '@mantine/core';
import { useNavigate } from '@tanstack/react-router';
import { body, type Schemas } from '@greenroom/sdk';
import { versionName } from '@greenroom/wording';
import { api } from '../api/client.ts';
import type { Attempt, Run } from '../api/runs.ts';
import { useSuiteAgent } from '../api/suites.ts';
import { useAction } from '../api/use-action.ts';
import { useDraft } from '../form/field.ts';
import { DialogForm } from '../form/form.tsx';
import { FlagField, ProseField } from '../form/inputs.tsx';
import { resultsOf } from '../results/search.ts';
import { usePermissions } from '../session/permissions.tsx';
import { DialogButton } from '../ui/dialog-button.tsx';

interface Original {
  run: Run;
  attempt: Attempt;
}

/** Hidden from an embed token for one run: a fork is a new run, which that token could not open. */
export const ForkButton = (original: Original) =>
  !usePermissions().scope?.runId && (
    <DialogButton label="Fork" title="Fork this attempt">
      {(close) => <ForkForm {...original} close={close} />}
    </DialogButton>
  );

function ForkForm({ run, attempt, close }: Original & { close: () => void }) {
  const navigate = useNavigate();
  const versions = useSuiteAgent(run.suiteId).data?.versions ?? [];
  const draft = useDraft<Schemas['ForkOptions']>({ turn: 1 });
  const fork = useAction(
    () =>
      body(
        api.POST('/v1/attempts/{attemptId}/forks', { params: { path: { attemptId: attempt.id } }, body: draft.value }),
      ),
    ({ suiteId, id }) => navigate(resultsOf(suiteId, id)),
  );
  const options = draft.fieldOf(fork.error);
  const { turn, version, draft: usesDraft } = options.value;
  const said = attempt.transcript.filter(({ role }) => role === 'customer');
  return (
    <DialogForm action={fork} submit="Fork" onCancel={close}>
      <Text c="dimmed">Plays the conversation anew from one turn, and shows where it parts from this one.</Text>
      <Select
        label="From"
        data={said.map((step) => ({ value: String(step.turn), label: `Turn ${step.turn}: ${step.text.slice(0, 60)}` }))}
        value={String(turn)}
        allowDeselect={false}
        onChange={(value) => options.patch({ turn: Number(value) })}
      />
      <ProseField field={options.at('message')} label="The customer says" placeholder="The same as then" />
      <Select
        label="Agent version"
        data={[
          { value: 'same', label: 'The version that this attempt met' },
          { value: 'draft', label: "Today's draft" },
          ...versions.map(({ number }) => ({ value: String(number), label: versionName(number) })),
        ]}
        value={usesDraft ? 'draft' : String(version ?? 'same')}
        allowDeselect={false}
        onChange={(value) => options.patch({ draft: value === 'draft', version: Number(value) || undefined })}
      />
      <FlagField field={options.at('recorded')} label="Send the customer's later messages as recorded" />
    </DialogForm>
  );
}
