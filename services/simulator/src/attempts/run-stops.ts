import { setTimeout } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { EventLog, streamKey } from '@greenroom/backend';
import type { RunStop, StoredEvent } from '@greenroom/contracts';

const THROTTLE_MS = 200;

interface Listener {
  scheduled: number;
  onStop(stop: RunStop): void;
}

/** Follows one run's stream for all of this process's attempts in it. */
class Follower {
  readonly listeners = new Set<Listener>();
  private from = Infinity;
  private latest?: StoredEvent<'RunStopped'>;
  private following?: AbortController;
  private caughtUp = Promise.resolve();

  constructor(private readonly log: EventLog) {}

  add(scheduling: StoredEvent, listener: Listener): Promise<void> {
    this.listeners.add(listener);
    this.tell(listener);
    // Deliveries come in any order, so one may be older than all that has been read.
    if (scheduling.version < this.from) this.caughtUp = this.start(scheduling);
    return this.caughtUp;
  }

  stop(): void {
    this.following?.abort();
  }

  private async start(run: StoredEvent): Promise<void> {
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
          // The attempts meet and report the same outage of the log. This goes on from where it was.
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
    for (const listener of this.listeners) this.tell(listener);
  }

  private tell(listener: Listener): void {
    if (this.latest && this.latest.version > listener.scheduled) listener.onStop(this.latest.data.stop);
  }
}

const pause = () => setTimeout(THROTTLE_MS, undefined, { ref: false });

@Injectable()
export class RunStops {
  private readonly followers = new Map<string, Follower>();

  constructor(private readonly log: EventLog) {}

  /** Does the work, calling `onStop` if the run is stopped after the scheduling event; first, if it already was. */
  async during(scheduling: StoredEvent, onStop: Listener['onStop'], work: () => Promise<void>): Promise<void> {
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
