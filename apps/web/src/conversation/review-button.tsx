import { Group, Radio, Text } from '@mantine/core';
import { body, type Schemas } from '@greenroom/sdk';
import { outcomeInWords } from '@greenroom/wording';
import { api } from '../api/client.ts';
import type { Verdict } from '../api/runs.ts';
import { useAction } from '../api/use-action.ts';
import { useDraft } from '../form/field.ts';
import { DialogForm } from '../form/form.tsx';
import { ProseField } from '../form/inputs.tsx';
import { DialogButton } from '../ui/dialog-button.tsx';

interface Reviewed {
  attemptId: string;
  verdict: Verdict;
}

export const ReviewButton = (reviewed: Reviewed) => (
  <DialogButton label="Review" title="Review this verdict" variant="subtle" size="compact-xs" mr={-7}>
    {(close) => <ReviewForm {...reviewed} close={close} />}
  </DialogButton>
);

function ReviewForm({ attemptId, verdict, close }: Reviewed & { close: () => void }) {
  const outcome = verdict.outcome === 'passed' ? 'passed' : 'failed';
  const draft = useDraft<Schemas['ReviewRequest']>({ criterionId: verdict.id, outcome, note: '' });
  const save = useAction(
    () => body(api.POST('/v1/attempts/{attemptId}/reviews', { params: { path: { attemptId } }, body: draft.value })),
    close,
  );
  const review = draft.fieldOf(save.error);
  return (
    <DialogForm action={save} submit="Save review" onCancel={close}>
      <Text>{verdict.label}</Text>
      <Radio.Group
        label="Your verdict"
        description={`It stands at ${outcomeInWords(verdict.outcome)}. The original is kept beside yours.`}
        value={review.value.outcome}
        onChange={(value) => review.patch({ outcome: value === 'passed' ? 'passed' : 'failed' })}
      >
        <Group mt="xs">
          <Radio value="passed" label="Passed" />
          <Radio value="failed" label="Failed" />
        </Group>
      </Radio.Group>
      <ProseField field={review.at('note')} label="Why" keepEmpty />
    </DialogForm>
  );
}
