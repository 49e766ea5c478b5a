import type { Fork, StoredEvent } from '@greenroom/contracts';

function forkNotice({ attemptId, turn, copiesEarlierTurns }: Fork): string {
  const origin = `This is a fork of an earlier attempt (\`${attemptId}\`) from turn ${turn}.`;
  if (turn === 1) return origin;
  return copiesEarlierTurns
    ? `${origin} Its earlier turns are copies, which count in its verdicts.`
    : `${origin} The agent cannot be given a history, so the earlier customer messages were sent to it again.`;
}

/** What a reader must know of a run that was not played here from its beginning. */
export const originNotices = ({ signer, data: { run } }: StoredEvent<'RunStarted'>): string[] => [
  ...(signer ? [`This run was opened from an export signed by ${signer}. It is read-only.`] : []),
  ...(run.fork ? [forkNotice(run.fork)] : []),
];
