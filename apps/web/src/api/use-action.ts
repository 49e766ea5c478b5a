import { useMutation } from '@tanstack/react-query';
import { hasStatus, queryClient } from './client.ts';

/** A mutation that stays pending until every query on screen has been refetched. */
export function useAction<Result, Input = void>(
  act: (input: Input) => Promise<Result>,
  onDone?: (result: Result) => unknown,
) {
  return useMutation({
    mutationFn: act,
    async onSuccess(result) {
      await queryClient.invalidateQueries();
      await onDone?.(result);
    },
    // A conflict means that what is on screen is out of date.
    onError: (error) => hasStatus(error, 409) && queryClient.invalidateQueries(),
  });
}
