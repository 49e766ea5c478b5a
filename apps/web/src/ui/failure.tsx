import { List, Modal } from '@mantine/core';
import { GreenroomError, type Problem } from '@greenroom/sdk';
import { capitalised } from './format.ts';
import { Notice } from './notice.tsx';

export const problemsOf = (error: unknown): Problem[] => (error instanceof GreenroomError ? error.problems : []);

export const messageOf = (error: Error): string =>
  error instanceof TypeError ? 'The server cannot be reached. Check your connection.' : error.message;

/** Names the field, which may be out of sight: `criteria 2, called: ...`. */
function described({ path, message }: Problem): string {
  const inside = path.length > 1 ? path.slice(1) : path;
  const place = inside.map((key) => (typeof key === 'number' ? ` ${key + 1}` : `, ${key}`)).join('');
  return place ? `${capitalised(place.replace(/^,? /, ''))}: ${message}` : message;
}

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
