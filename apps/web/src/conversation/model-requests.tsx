import { Button, Group, SegmentedControl, Stack, Text } from '@mantine/core';
import { useInfiniteQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { body, type Schemas } from '@greenroom/sdk';
import { capitalised, joined } from '@greenroom/wording';
import { api } from '../api/client.ts';
import { paged } from '../api/pages.ts';
import type { Attempt, Step } from '../api/runs.ts';
import { Empty } from '../ui/empty.tsx';
import { Loaded } from '../ui/loaded.tsx';
import { Panel } from '../ui/panel.tsx';
import { ShowMore } from '../ui/show-more.tsx';
import { Tag } from '../ui/status.tsx';
import classes from './model-requests.module.css';

type ModelRequest = Schemas['ModelRequest'];

/** What each model was sent. It is many times the size of the transcript, so it is fetched only when unfolded. */
export function ModelRequests({ attempt, steps }: { attempt: Attempt; steps: Step[] }) {
  const [isOpen, setOpen] = useState(false);
  const toggle = (
    <Button variant="default" size="xs" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
      {isOpen ? 'Hide prompts' : 'Show prompts'}
    </Button>
  );
  // Part of the query key, so that the list is refetched whenever the attempt may have made more requests.
  const progress = [steps.length, attempt.outcome, attempt.earlierEvaluations.length].join();
  return (
    <Panel title="Prompts" about="Exactly what each model was sent." actions={toggle} flush>
      {isOpen && <RequestList attemptId={attempt.id} progress={progress} steps={steps} />}
    </Panel>
  );
}

function RequestList({ attemptId, progress, steps }: { attemptId: string; progress: string; steps: Step[] }) {
  const query = useInfiniteQuery({
    queryKey: ['model-requests', attemptId, progress],
    ...paged((cursor) =>
      body(api.GET('/v1/attempts/{attemptId}/model-requests', { params: { path: { attemptId }, query: { cursor } } })),
    ),
    placeholderData: (shown, earlier) => (earlier?.queryKey[1] === attemptId ? shown : undefined),
  });
  const turns = new Map(steps.map(({ step, turn }) => [step, turn]));
  return (
    <Loaded query={query}>
      {(requests) => (
        <>
          {requests.map((request) => (
            <RequestFold key={request.number} request={request} turn={request.step && turns.get(request.step)} />
          ))}
          {!requests.length && <Empty title="No prompts">No request to a model is recorded for this attempt.</Empty>}
          <ShowMore query={query} />
        </>
      )}
    </Loaded>
  );
}

function RequestFold({ request, turn }: { request: ModelRequest; turn?: number }) {
  const [isOpen, setOpen] = useState(false);
  const { number, purpose, evaluation, status, model } = request;
  return (
    <details className={classes.request} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <b>
          {number}. {capitalised(purpose)}
        </b>{' '}
        <Text span c="dimmed">
          {joined(turn && `turn ${turn}`, evaluation && `evaluation ${evaluation}`, model && `answered by ${model}`)}
        </Text>{' '}
        {!(status && status < 300) && <Tag tone="unresolved">{status ? `HTTP ${status}` : 'No answer'}</Tag>}
      </summary>
      {isOpen && <RequestBody {...request} />}
    </details>
  );
}

function RequestBody({ number, requestId, body: sent, parts }: ModelRequest) {
  const [view, setView] = useState('Readable');
  const shown = view === 'Readable' ? parts : [{ heading: 'body', text: sent }];
  return (
    <Stack gap="xs" mt="xs">
      <Group justify="space-between" gap="xs">
        <Text size="xs" c="dimmed">
          {requestId ? `Request id: ${requestId}` : 'The provider gave no request id.'}
        </Text>
        {sent && (
          <SegmentedControl
            size="xs"
            aria-label={`View of request ${number}`}
            data={['Readable', 'Exact JSON']}
            value={view}
            onChange={setView}
          />
        )}
      </Group>
      {!sent && <Text c="dimmed">It was too large to keep.</Text>}
      {shown.map(({ heading, text }, place) => (
        <div key={place}>
          <Text size="xs" fw={600}>
            {heading}
          </Text>
          <pre className={classes.text} role="group" aria-label={heading} tabIndex={0}>
            {text}
          </pre>
        </div>
      ))}
    </Stack>
  );
}
