import { useQuery } from '@tanstack/react-query';
import { useEffect, useEffectEvent, useState } from 'react';
import { attemptEvents, runEvents } from '@greenroom/sdk';
import { api, queryClient } from './client.ts';
import { runQuery, type Attempt, type Step } from './runs.ts';

const REFRESH_PAUSE_MS = 300;
const REFOLLOW_PAUSE_MS = 2000;

const pause = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));

/** However often it is asked, `work` runs once at a time with a pause between, and always after the last asking. */
function paced(work: () => Promise<unknown>): () => void {
  let [isWanted, isBusy] = [false, false];
  async function drain() {
    isBusy = true;
    while (isWanted) {
      isWanted = false;
      await work();
      await pause(REFRESH_PAUSE_MS);
    }
    isBusy = false;
  }
  return () => {
    isWanted = true;
    if (!isBusy) void drain();
  };
}

/**
 * Follows a stream until told to stop. The SDK resumes a dropped connection; this starts again after an end or a
 * refusal, since a retry can reopen a run and a host can renew a token. Reading the page again shows any lasting error.
 */
function keepFollowing(follow: (signal: AbortSignal) => Promise<void>): () => void {
  const leaving = new AbortController();
  void (async () => {
    while (!leaving.signal.aborted) {
      await Promise.allSettled([follow(leaving.signal)]);
      await queryClient.invalidateQueries();
      await pause(REFOLLOW_PAUSE_MS);
    }
  })();
  return () => leaving.abort();
}

/**
 * A run that keeps itself up to date. Its events only say when to read again, so the cost follows what is on
 * screen rather than the size of the run, and no outcome is ever worked out in the browser.
 */
export function useLiveRun(runId: string) {
  const run = useQuery(runQuery(runId));
  const isRunning = run.data?.status === 'running';
  const shownVersion = useEffectEvent(() => run.data?.version);

  useEffect(() => {
    if (!isRunning) return;
    const refresh = paced(() => queryClient.invalidateQueries({ queryKey: ['run', runId] }));
    return keepFollowing(async (signal) => {
      for await (const _ of runEvents(api, runId, { after: shownVersion(), signal })) refresh();
    });
  }, [runId, isRunning]);

  return run;
}

/** An attempt's transcript, growing for as long as its conversation does. */
export function useLiveTranscript({ id, transcript, endReason }: Attempt): Step[] {
  const [heard, setHeard] = useState<Step[]>([]);
  const hasEnded = endReason !== undefined;

  useEffect(() => {
    if (hasEnded) return;
    let steps: Step[] = [];
    return keepFollowing(async (signal) => {
      for await (const { step } of attemptEvents(api, id, { after: steps.at(-1)?.step, signal })) {
        if (step) setHeard((steps = [...steps, step]));
      }
    });
  }, [id, hasEnded]);

  return heard.length > transcript.length ? heard : transcript;
}
