import { Text } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { useState } from 'react';
import { body, type Schemas } from '@greenroom/sdk';
import { api } from '../api/client.ts';
import { inSuite, useSuiteId } from '../api/suites.ts';
import { useDraft } from '../form/field.ts';
import { DialogForm } from '../form/form.tsx';
import { NumberField, ProseField } from '../form/inputs.tsx';
import { ScenarioPicker } from '../tests/scenario-picker.tsx';
import { DialogButton } from '../ui/dialog-button.tsx';
import { Panel } from '../ui/panel.tsx';
import { Drafts } from './drafts.tsx';

export function Preparation() {
  const button = (
    <DialogButton label="Draft scenarios" wide>
      {(close) => <PreparationForm close={close} />}
    </DialogButton>
  );
  return (
    <Panel title="Preparation" actions={button}>
      <Text c="dimmed">
        A model drafts scenarios from the agent's instructions and tools, or from a real conversation. Nothing is saved
        until you accept it.
      </Text>
    </Panel>
  );
}

const draftsFor = (suiteId: string, options: Schemas['PreparationOptions']) =>
  body(api.POST('/v1/suites/{suiteId}/drafts', { ...inSuite(suiteId), body: options }));

/** One that fails becomes a note, since the others have been paid for. */
async function generalised(suiteId: string, ids: string[], focus?: string) {
  const answers = await Promise.all(
    ids.map((update) =>
      draftsFor(suiteId, { update, focus, generalise: true }).catch((error: Error) => ({
        drafts: [],
        notes: [`\`${update}\` was left as it is. ${error.message}`],
      })),
    ),
  );
  return { drafts: answers.flatMap(({ drafts }) => drafts), notes: answers.flatMap(({ notes }) => notes) };
}

function PreparationForm({ close }: { close: () => void }) {
  const suiteId = useSuiteId();
  const draft = useDraft<Schemas['PreparationOptions']>({});
  const [scripted, setScripted] = useState<string[]>([]);
  const prepare = useMutation({
    mutationFn: () =>
      scripted.length ? generalised(suiteId, scripted, draft.value.focus) : draftsFor(suiteId, draft.value),
  });
  if (prepare.data) return <Drafts {...prepare.data} close={close} />;
  const options = draft.fieldOf(prepare.error);
  const { update, transcript } = options.value;
  return (
    <DialogForm action={prepare} submit="Draft" onCancel={close}>
      <ProseField
        field={options.at('focus')}
        label="What to cover"
        placeholder="Refunds that should be declined"
        data-autofocus
      />
      <ProseField
        field={options.at('transcript')}
        label="A real conversation to draft from"
        description="Optional"
        maxRows={8}
      />
      <ScenarioPicker
        label="Or bring one scenario up to date"
        placeholder="Search"
        maxValues={1}
        value={update ? [update] : []}
        onChange={([id]) => options.patch({ update: id })}
      />
      <ScenarioPicker
        label="Or generalise scripted scenarios, such as imported logs"
        placeholder="Search"
        value={scripted}
        onChange={setScripted}
      />
      {!update && !scripted.length && (
        <NumberField field={options.at('count')} label="How many" placeholder={transcript ? '1' : '5'} />
      )}
    </DialogForm>
  );
}
