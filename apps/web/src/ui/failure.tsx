import { List, Modal } from '@mantine/core';
import { GreenroomError, type Problem } from '@greenroom/sdk';
import { capitalised } from '@greenroom/wording';
import { Notice } from './notice.tsx';
import { placeOf, problemText, refusalText } from './problem-text.ts';

export const problemsOf = (error: unknown): Problem[] =>
  error instanceof GreenroomError
    ? error.problems.map((problem) => ({ ...problem, message: problemText(problem) }))
    : [];

export const messageOf = (error: Error): string =>
  error instanceof TypeError ? 'The server cannot be reached. Check your connection.' : refusalText(error);

const described = ({ path, message }: Problem) => (path.length ? `${capitalised(placeOf(path))}: ${message}` : message);

/** Why an action did not go through, with every mistake that the server named. */
export function Failure({ error }: { error: Error | null }) {
  if (!error) return null;
  const messages = new Set(problemsOf(error).map(described));
  return (
    <Notice tone="failed" role="alert">
      {messageOf(error)}
      {messages.size > 0 && (
        <List size="sm">
          {[...messages].map((message) => (
            <List.Item key={message}>{message}</List.Item>
          ))}
        </List>
      )}
    </Notice>
  );
}

/** For an action that has no form to show its failure in. */
export const FailureDialog = ({ action }: { action: { error: Error | null; reset: () => void } }) =>
  action.error && (
    <Modal opened onClose={action.reset} title="That did not work">
      <Failure error={action.error} />
    </Modal>
  );
