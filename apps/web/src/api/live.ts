import { useQuery } from '@tanstack/react-query';
import { useEffect, useEffectEvent, useState } from 'react';
import { attemptEvents, runEvents } from '@greenroom/sdk';
import { api, queryClient } from './client.ts';
import { runQuery, type Attempt, type Step } from './runs.ts';

const REFRESH_PAUSE_MS = 300;
const REFOLLOW_PAUSE_MS = 2000;

const pause = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));

/** Throttles `work`: calls never overlap, there is a pause between them, and the last request is never dropped. */
function throttled(work: () => Promise<unknown>): () => void {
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
 * Follows a stream until the returned function is called. The SDK resumes a dropped connection. This also reconnects
 * after the stream ends or is refused, since a retry can reopen a run and a host page can renew a token. Errors are
 * ignored here: the queries are refetched each time, and they show any error that lasts.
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
 * A run that keeps itself up to date. An event only triggers a refetch of what is on screen, so the cost does not grow
 * with the run, and no outcome is ever worked out in the browser.
 */
export function useLiveRun(runId: string) {
  const run = useQuery(runQuery(runId));
  const isRunning = run.data?.status === 'running';
  const shownVersion = useEffectEvent(() => run.data?.version);

  useEffect(() => {
    if (!isRunning) return;
    const refresh = throttled(() => queryClient.invalidateQueries({ queryKey: ['run', runId] }));
    return keepFollowing(async (signal) => {
      for await (const _ of runEvents(api, runId, { after: shownVersion(), signal })) refresh();
    });
  }, [runId, isRunning]);

  return run;
}

/** An attempt's transcript, growing for as long as its conversation does. */
export function useLiveTranscript({ id, transcript, endReason }: Attempt): Step[] {
  const [streamed, setStreamed] = useState<Step[]>([]);
  const hasEnded = endReason !== undefined;

  useEffect(() => {
    if (hasEnded) return;
    let steps: Step[] = [];
    return keepFollowing(async (signal) => {
      for await (const { step } of attemptEvents(api, id, { after: steps.at(-1)?.step, signal })) {
        if (step) setStreamed((steps = [...steps, step]));
      }
    });
  }, [id, hasEnded]);

  return streamed.length > transcript.length ? streamed : transcript;
}
