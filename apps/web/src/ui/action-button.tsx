import { Button, type ButtonProps } from '@mantine/core';
import { useAction } from '../api/use-action.ts';
import { FailureDialog } from './failure.tsx';

interface ActionButtonProps<Result> extends ButtonProps {
  act: () => Promise<Result>;
  onDone?: (result: Result) => unknown;
  /** Asked first, for a change that cannot be undone. */
  question?: string;
  'aria-label'?: string;
}

/** Makes a change in one click, and says why if it is refused. */
export function ActionButton<Result>({ act, onDone, question, ...button }: ActionButtonProps<Result>) {
  const action = useAction(act, onDone);
  return (
    <>
      <Button
        variant="default"
        size="xs"
        loading={action.isPending}
        onClick={() => (!question || confirm(question)) && action.mutate()}
        {...button}
      />
      <FailureDialog action={action} />
    </>
  );
}
