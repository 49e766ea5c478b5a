import type { ButtonProps } from '@mantine/core';
import { useNavigate } from '@tanstack/react-router';
import type { Schemas } from '@greenroom/sdk';
import { startRun, useSuiteId } from '../api/suites.ts';
import { resultsOf } from '../results/search.ts';
import { ActionButton } from '../ui/action-button.tsx';

/** Starts a run and opens its results. */
export function RunButton({
  options,
  ...button
}: { options: Schemas['RunOptions']; 'aria-label'?: string } & ButtonProps) {
  const suiteId = useSuiteId();
  const navigate = useNavigate();
  return (
    <ActionButton
      act={() => startRun(suiteId, options)}
      onDone={(run) => navigate(resultsOf(suiteId, run.id))}
      {...button}
    />
  );
}
