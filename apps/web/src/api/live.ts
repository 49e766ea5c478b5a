import { useQuery } from '@tanstack/react-query';
import { useEffect, useEffectEvent, useState } from 'react';
import { attemptEvents, runEvents } from '@greenroom/sdk';
import { api, queryClient } from './client.ts';
import { runQuery, type Attempt, type Step } from './runs.ts';

const REFRESH_PAUSE_MS = 300;

/** However often it is asked, `work` runs once at a time with a pause between, and always after the last asking. */
function paced(work: () => Promise<unknown>): () => void {
  let [isWanted, isBusy] = [false, false];
  async function drain() {
    isBusy = true;
    while (isWanted) {
      isWanted = false;
      await work();
      await new Promise((resolve) => setTimeout(resolve, REFRESH_PAUSE_MS));
    }
    isBusy = false;
  }
  return () => {
    isWanted = true;
    if (!isBusy) void drain();
  };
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
    const leaving = new AbortController();
    const refresh = paced(() => queryClient.invalidateQueries({ queryKey: ['run', runId] }));
    void (async () => {
      // The stream ends at each finish, but a retry can reopen the run before the page has seen it finished.
      while (!leaving.signal.aborted) {
        const options = { after: shownVersion(), signal: leaving.signal, patienceMs: Infinity };
        for await (const _ of runEvents(api, runId, options)) refresh();
        await queryClient.invalidateQueries();
        await new Promise((resolve) => setTimeout(resolve, REFRESH_PAUSE_MS));
      }
    })().catch(refresh);
    return () => leaving.abort();
  }, [runId, isRunning]);

  return run;
}

/** An attempt's transcript, growing for as long as its conversation does. */
export function useLiveTranscript({ id, transcript, endReason }: Attempt): Step[] {
  const [heard, setHeard] = useState<Step[]>([]);
  const hasEnded = endReason !== undefined;

  useEffect(() => {
    if (hasEnded) return;
    const leaving = new AbortController();
    void (async () => {
      let steps: Step[] = [];
      for await (const { step } of attemptEvents(api, id, { signal: leaving.signal, patienceMs: Infinity })) {
        if (step) setHeard((steps = [...steps, step]));
      }
    })().catch(() => queryClient.invalidateQueries({ queryKey: ['run'] }));
    return () => leaving.abort();
  }, [id, hasEnded]);

  return heard.length > transcript.length ? heard : transcript;
}
