import { Refusal } from '@greenroom/errors';

export interface Changed {
  revision: number;
  changedAt: string;
  changedBy: string;
}

/** Refuses an edit of something that has changed since the editor read it. `latest` is its stream's revision. */
export function refuseStale(
  name: string,
  { revision, changedAt, changedBy }: Changed,
  read: number,
  latest: number,
): void {
  if (revision <= read && read <= latest) return;
  throw new Refusal(
    'stale_revision',
    `\`${name}\` was changed by ${changedBy} at ${changedAt}. Read it again, and repeat your edit on that.`,
  );
}
