import { setTimeout } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { EventLog, streamKey } from '@greenroom/backend';
import type { RunStop, StoredEvent } from '@greenroom/contracts';
import type { Position } from './cause.ts';

const THROTTLE_MS = 200;

interface Listener {
  scheduled: number;
  onStop(stop: RunStop): void;
}

/** Follows one run's stream for all of this process's work on that run. */
class Follower {
  readonly listeners = new Set<Listener>();
  private from = Infinity;
  private latest?: StoredEvent<'RunStopped'>;
  private following?: AbortController;
  private caughtUp = Promise.resolve();

  constructor(private readonly log: EventLog) {}

  add(scheduling: Position, listener: Listener): Promise<void> {
    this.listeners.add(listener);
    this.notify(listener);
    // Deliveries come in any order, so one may be older than all that has been read.
    if (scheduling.version < this.from) this.caughtUp = this.start(scheduling);
    return this.caughtUp;
  }

  stop(): void {
    this.following?.abort();
  }

  private async start(run: Position): Promise<void> {
    this.stop();
    const { signal } = (this.following = new AbortController());
    let version = (this.from = run.version);
    const take = (events: StoredEvent[]) => {
      version += events.length;
      for (const event of events) if (event.type === 'RunStopped') this.stopped(event);
    };
    const follow = async () => {
      while (!signal.aborted) {
        try {
          await pause();
          for await (const events of this.log.follow(run, version, signal)) {
            take(events);
            await pause();
          }
        } catch {
          // The work itself meets and reports the same outage of the log. Following resumes from where it was.
        }
      }
    };
    try {
      for await (const events of this.log.pages(run, version)) take(events);
    } catch (error) {
      this.from = Infinity;
      throw error;
    } finally {
      void follow();
    }
  }

  private stopped(event: StoredEvent<'RunStopped'>): void {
    if (event.version > (this.latest?.version ?? 0)) this.latest = event;
    for (const listener of this.listeners) this.notify(listener);
  }

  private notify(listener: Listener): void {
    if (this.latest && this.latest.version > listener.scheduled) listener.onStop(this.latest.data.stop);
  }
}

const pause = () => setTimeout(THROTTLE_MS, undefined, { ref: false });

/** Tells the simulator's conversations and the evaluator's judge calls when their run is stopped. */
@Injectable()
export class RunStops {
  private readonly followers = new Map<string, Follower>();

  constructor(private readonly log: EventLog) {}

  /** Does the work, and calls `onStop` at any stop after the event that scheduled it: before the work, for a past stop. */
  async during(scheduling: Position, onStop: Listener['onStop'], work: () => Promise<unknown>): Promise<void> {
    const key = streamKey(scheduling);
    const follower = this.followers.get(key) ?? new Follower(this.log);
    this.followers.set(key, follower);
    const listener = { scheduled: scheduling.version, onStop };
    try {
      await follower.add(scheduling, listener);
      await work();
    } finally {
      follower.listeners.delete(listener);
      if (!follower.listeners.size) {
        follower.stop();
        this.followers.delete(key);
      }
    }
  }
}
