import type { Child, Exit } from './child.ts';

/** A long-running program that can be killed and started again in the same place. */
export class Daemon {
  private current?: Child;

  constructor(
    private readonly launch: () => Child,
    private readonly ready: (child: Child) => Promise<unknown>,
  ) {}

  /** The latest process. */
  get child(): Child {
    if (!this.current) throw new Error('This program has not been started.');
    return this.current;
  }

  /** Starts the program unless it is running, and waits until it serves. */
  async start(): Promise<void> {
    if (!this.current?.isRunning) this.current = this.launch();
    await this.ready(this.current);
  }

  async kill(signal?: NodeJS.Signals): Promise<Exit | undefined> {
    return this.current?.kill(signal);
  }

  async restart(signal?: NodeJS.Signals): Promise<void> {
    await this.kill(signal);
    await this.start();
  }
}
