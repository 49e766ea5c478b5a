import { Box, Button, Checkbox, Stack, Text } from '@mantine/core';
import { useState } from 'react';
import { grouped, joined, tally } from '@greenroom/wording';
import { Transcript, type Evidence } from '../conversation/transcript.tsx';
import { Verdicts } from '../conversation/verdicts.tsx';
import { FoldToggle } from '../form/fold.tsx';
import { Columns } from '../ui/columns.tsx';
import { saveFile } from '../ui/files.ts';
import { Notice } from '../ui/notice.tsx';
import { Pager } from '../ui/pager.tsx';
import { Panel, Row } from '../ui/panel.tsx';
import { withQuotes } from '../ui/problem-text.ts';
import { StatusIcon } from '../ui/status.tsx';
import { TallyBar } from '../ui/tally.tsx';
import type { Conversation, Grade } from './use-grading.ts';

const PAGE_SIZE = 25;

const download = (grades: Grade[]) =>
  saveFile('grades.json', new Blob([JSON.stringify({ grades })], { type: 'application/json' }));

export function Grades({ conversations, grades }: { conversations: Conversation[]; grades: (Grade | undefined)[] }) {
  const [page, setPage] = useState(1);
  const [hidesPassed, setHidesPassed] = useState(false);
  const done = grades.filter((grade) => grade !== undefined);
  const count = (outcome: Grade['outcome']) => done.filter((grade) => grade.outcome === outcome).length;
  const counts = { passed: count('passed'), failed: count('failed'), unresolved: count('unresolved') };
  const labelled = done.flatMap(({ secondOpinions }) => secondOpinions);
  const agreed = labelled.filter(({ judge, person }) => judge === person).length;
  const shown = [...conversations.keys()].filter((index) => !hidesPassed || grades[index]?.outcome !== 'passed');
  const about = joined(
    `${tally(counts)}, of ${grouped(conversations.length)}`,
    labelled.length > 0 && `${grouped(agreed)} of ${grouped(labelled.length)} verdicts agree with their labels`,
  );
  const actions = (
    <>
      <Checkbox
        size="xs"
        label="Hide those that passed"
        checked={hidesPassed}
        onChange={({ target }) => {
          setHidesPassed(target.checked);
          setPage(1);
        }}
      />
      <Button variant="default" size="xs" onClick={() => download(done)}>
        Download
      </Button>
    </>
  );
  return (
    <Panel title="Grades" about={about} actions={actions} flush>
      <Box px="md" pb="sm">
        <TallyBar counts={counts} total={conversations.length} />
      </Box>
      {shown.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE).map((index) => (
        <Graded key={index} conversation={conversations[index]!} grade={grades[index]} />
      ))}
      <Pager page={page} pages={Math.ceil(shown.length / PAGE_SIZE)} onChange={setPage} />
    </Panel>
  );
}

function Graded({ conversation, grade }: { conversation: Conversation; grade?: Grade }) {
  const [isOpen, setOpen] = useState(false);
  const [focus, setFocus] = useState<Evidence>();
  const unmet = grade?.criteria.find(
    ({ outcome, required }) => required && outcome === grade.outcome && outcome !== 'passed',
  );
  const opening = conversation.transcript.find(({ role }) => role === 'customer')?.text;
  return (
    <div role="group" aria-label={`Conversation ${conversation.id}`}>
      <Row>
        <StatusIcon status={grade?.outcome ?? 'waiting'} />
        <Box flex={1} miw={0}>
          <FoldToggle isOpen={isOpen} onToggle={() => setOpen(!isOpen)}>
            {conversation.id}
          </FoldToggle>
          <Text size="xs" c="dimmed" truncate>
            {unmet ? withQuotes(`${unmet.label}: ${unmet.reasoning}`) : opening}
          </Text>
        </Box>
      </Row>
      {isOpen && grade && (
        <Box p="md" pt={0}>
          <Columns narrowFirst>
            <Stack gap="xs">
              {conversation.gaps?.map(({ message }, place) => (
                <Notice key={place} tone="unresolved">
                  {withQuotes(message)}
                </Notice>
              ))}
              <div>
                <Verdicts verdicts={grade.criteria} transcript={grade.transcript ?? []} onQuote={setFocus} />
              </div>
            </Stack>
            <Transcript steps={grade.transcript ?? []} focus={focus} />
          </Columns>
        </Box>
      )}
    </div>
  );
}
