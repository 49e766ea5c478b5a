import { Button, Checkbox, Group, Stack, Text } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { useState } from 'react';
import { body, type Schemas } from '@greenroom/sdk';
import { counted } from '@greenroom/wording';
import { api } from '../api/client.ts';
import { useCriteria, useSuite, useSuiteAgent, useSuiteId, type Criterion } from '../api/suites.ts';
import { CriterionFields } from '../editor/criterion-fields.tsx';
import { useDraft } from '../form/field.ts';
import { Form } from '../form/form.tsx';
import { ListField } from '../form/list-field.tsx';
import { Failure } from '../ui/failure.tsx';
import { Loaded } from '../ui/loaded.tsx';
import { Notice } from '../ui/notice.tsx';
import { Panel } from '../ui/panel.tsx';
import { ShowMore } from '../ui/show-more.tsx';
import { FilesField, ImportNotes, sent } from './files.tsx';
import { Grades } from './grades.tsx';
import { useGrading } from './use-grading.ts';

type Settings = Pick<Schemas['ConversationImport'], 'complete'> & { criteria?: Criterion[] };

/** A log has no times, turn limit, world or facts. */
const fitsALog = ({ repliesWithin, finishes, state, endsLike, check, placeholders }: Schemas['SharedCriterion']) =>
  [repliesWithin, finishes, state, endsLike, check, placeholders].every((one) => !one);

export function GradePage() {
  const shared = useCriteria(useSuiteId(), { shared: true });
  return (
    <Loaded query={shared}>
      {(items) => {
        const forAll = items.filter(({ criterion: { appliesTo = 'all' } }) => appliesTo === 'all');
        const { fit = [], unfit } = Object.groupBy(forAll, ({ criterion }) => (fitsALog(criterion) ? 'fit' : 'unfit'));
        const criteria = fit.map(({ criterion: { appliesTo: _to, placeholders: _filled, ...criterion } }) => criterion);
        return (
          <Stack>
            <ShowMore query={shared} label="Load the rest of the shared criteria" />
            {unfit && (
              <Notice>
                A log cannot show these, so they are left out: {unfit.map(({ label }) => label).join('; ')}
              </Notice>
            )}
            <Grading key={items.length} criteria={criteria} />
          </Stack>
        );
      }}
    </Loaded>
  );
}

function Grading({ criteria }: { criteria: Criterion[] }) {
  const suiteId = useSuiteId();
  const suite = useSuite(suiteId).data;
  const agent = useSuiteAgent(suiteId).data;
  const [files, setFiles] = useState<File[]>([]);
  const draft = useDraft<Settings>({ criteria: criteria.length ? criteria : undefined });
  const { action, grades, stop } = useGrading(suite?.models.judge);
  const read = useMutation({
    mutationFn: async (given: Settings) =>
      body(api.POST('/v1/imports/conversations', { body: { ...given, files: await sent(files) } })),
    onMutate: () => action.reset(),
  });
  const settings = draft.fieldOf(read.error);
  const conversations = read.data?.conversations;
  const start = () => {
    const forJudge = { guidance: suite?.guidance?.judge, instructions: agent?.draft.instructions };
    action.mutate(conversations!.map((conversation) => ({ ...forJudge, ...conversation })));
  };
  /** What was read no longer fits the form. */
  const isStale = read.data !== undefined && read.variables !== draft.value;
  return (
    <>
      <Panel
        title="Grade logs"
        about="Conversations that took place elsewhere, judged by this suite's judge. Nothing is stored."
      >
        <Form onSubmit={() => read.mutate(draft.value)}>
          <FilesField
            label="Logs"
            description="OpenAI or Anthropic messages, as JSON or JSON Lines"
            value={files}
            disabled={action.isPending}
            onChange={(chosen) => {
              setFiles(chosen);
              read.reset();
            }}
          />
          <Checkbox
            label="The logs hold every tool call"
            description="Only then can a check pass that a tool is never called"
            checked={Boolean(settings.value.complete)}
            onChange={({ target }) => settings.patch({ complete: target.checked ? ['tools'] : undefined })}
          />
          <Text fw={500}>Criteria for every conversation</Text>
          <ListField field={settings.at('criteria')} noun="criterion" blank={{}} boxed>
            {(criterion) => <CriterionFields criterion={criterion} />}
          </ListField>
          <Failure error={read.error} />
          {read.data && <ImportNotes notes={read.data.notes} />}
          <Group justify="end" gap="xs">
            {action.isPending ? (
              <Button variant="default" onClick={stop}>
                Stop
              </Button>
            ) : (
              <>
                <Button
                  type="submit"
                  variant={conversations && !isStale ? 'default' : 'filled'}
                  disabled={!files.length}
                  loading={read.isPending}
                >
                  Read the logs
                </Button>
                {conversations && !isStale && (
                  <Button onClick={start}>Grade {counted(conversations.length, 'conversation')}</Button>
                )}
              </>
            )}
          </Group>
          <Failure error={action.error} />
        </Form>
      </Panel>
      {action.variables && <Grades conversations={action.variables} grades={grades} />}
    </>
  );
}
