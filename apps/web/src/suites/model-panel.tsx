import { Button, List } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { body } from '@greenroom/sdk';
import { api } from '../api/client.ts';
import { inSuite, useSuiteId } from '../api/suites.ts';
import { Failure } from '../ui/failure.tsx';
import { Notice } from '../ui/notice.tsx';
import { Panel } from '../ui/panel.tsx';
import { needsModel, withQuotes } from '../ui/problem-text.ts';

const ROLES = {
  customer: { title: 'Customer model', job: 'Plays the customer.' },
  judge: { title: 'Judge model', job: 'Scores the judged criteria.' },
};

interface ModelPanelProps {
  of: keyof typeof ROLES;
  /** The check tries the saved model, so it is disabled and its result hidden while there are unsaved edits. */
  isEdited: boolean;
  children: ReactNode;
}

/** A suite's model for one role, with a button that tries it on the built-in cases. */
export function ModelPanel({ of: role, isEdited, children }: ModelPanelProps) {
  const suiteId = useSuiteId();
  const check = useMutation({
    mutationFn: () => body(api.POST(`/v1/suites/{suiteId}/models/${role}/check`, inSuite(suiteId))),
  });
  const button = (
    <Button variant="default" size="xs" disabled={isEdited} loading={check.isPending} onClick={() => check.mutate()}>
      {isEdited ? 'Save before checking' : `Check the ${role}`}
    </Button>
  );
  const result = isEdited ? undefined : check.data;
  const { title, job } = ROLES[role];
  return (
    <Panel title={title} about={`${job} Leave it empty for the server's own model.`} actions={button}>
      <Failure error={check.error} />
      {result && (
        <Notice tone={!result.ok ? 'failed' : result.mistakes.length ? 'unresolved' : 'passed'} role="status">
          {result.model ? withQuotes(result.summary) : needsModel(role)}
          <List size="xs">
            {result.mistakes.map((mistake) => (
              <List.Item key={mistake}>{mistake}</List.Item>
            ))}
          </List>
        </Notice>
      )}
      {children}
    </Panel>
  );
}
