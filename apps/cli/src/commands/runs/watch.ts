// `run --watch`: plays a suite, and then whatever each edit of its files changes.
import { hash } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';
import type { RunOptions } from '@greenroom/contracts';
import { comparable, planScenarios, select } from '@greenroom/definitions';
import { Refusal } from '@greenroom/errors';
import { GreenroomError } from '@greenroom/sdk';
import type { SuiteFile } from '@greenroom/suite-file';
import { errorText } from '../../error-text.ts';
import { statOf } from '../../files/identity.ts';
import { readRunnableFile } from './suite-files.ts';
import { dim } from './terminal.ts';

// Polling also sees editors that replace a file, new matches of a pattern, and folders that a container mounts.
const POLL_MS = 250;

/** Resolves to false if it was interrupted. */
type Play = (file: SuiteFile, options: RunOptions) => Promise<boolean>;

/** For each selected scenario, a hash of all that its result depends on. */
function fingerprintsOf({ suite, agentServer }: SuiteFile, { scenarios, groups }: RunOptions): Map<string, string> {
  const { scenarios: _scenarios, criteria: _criteria, name: _name, pulled: _pulled, ...shared } = suite;
  const setting = hash('sha256', JSON.stringify([shared, agentServer]));
  const { selected } = select(planScenarios(suite), { scenarios, groups });
  return new Map(selected.map((one) => [one.id, hash('sha256', setting + JSON.stringify(comparable(one)))]));
}

class WatchedSuite {
  private otherFiles = () => Promise.resolve<string[]>([]);
  private stampWhenRead = '';

  constructor(private readonly path: string) {}

  /** Reads until the files hold still, so that no edit is missed and none is taken half saved. */
  async read(options: RunOptions): Promise<SuiteFile> {
    for (;;) {
      this.stampWhenRead = await this.stamp();
      const reading = readRunnableFile(this.path, options, { onSources: (list) => (this.otherFiles = list) });
      await Promise.allSettled([reading]);
      if (!(await this.hasChanged())) return reading;
    }
  }

  async nextEdit(): Promise<void> {
    while (!(await this.hasChanged())) await setTimeout(POLL_MS);
    await setTimeout(POLL_MS);
  }

  private async hasChanged(): Promise<boolean> {
    return (await this.stamp()) !== this.stampWhenRead;
  }

  private async stamp(): Promise<string> {
    const stamps = [this.path, ...(await this.otherFiles())].map((file) => {
      const found = statOf(file);
      return [file, found?.ino, found?.size, found?.mtimeNs].join();
    });
    return stamps.join('\n');
  }
}

export async function watch(path: string, options: RunOptions, play: Play): Promise<void> {
  if (!statOf(path)?.isFile()) throw new Refusal('invalid', `${path} is not a file that can be watched.`);
  const suite = new WatchedSuite(path);
  let played: Map<string, string> | undefined;
  for (;;) {
    try {
      const file = await suite.read(options);
      const now = fingerprintsOf(file, options);
      const scenarios = [...now.keys()].filter((id) => played?.get(id) !== now.get(id));
      const selection = played && { scenarios, groups: undefined, lastFailed: undefined };
      if (!scenarios.length) console.error('No scenario that is left has changed.');
      else if (!(await play(file, { ...options, ...selection }))) return;
      played = now;
    } catch (error) {
      // A mistake is an ordinary state of a file that is being edited.
      if (!(error instanceof Refusal || error instanceof GreenroomError)) throw error;
      console.error(errorText(error));
    }
    console.error(dim('\nWatching for changes. Press Ctrl-C to stop.'));
    await suite.nextEdit();
  }
}
