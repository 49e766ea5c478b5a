import { headOf } from '@greenroom/backend';
import { Run, type Head, type StoredEvent } from '@greenroom/contracts';
import { Refusal, type Problem } from '@greenroom/errors';
import { validated } from '@greenroom/validation';
import { audit, type Audit } from '../record/audit.ts';
import { Damage } from '../record/damage.ts';
import { ExportReader, type Bytes } from './export-reader.ts';
import type { ExportHeader } from './format.ts';

export interface VerifyOptions {
  /** The public key that must have signed, or several with commas between. Without it, any signer will do. */
  key?: string;
  /** Given each event as it is read. Trust none of them unless verification succeeds. */
  onEvent?: (event: StoredEvent) => void;
}

export interface Verified extends Omit<Audit, 'differences'> {
  header: ExportHeader;
  /** The run's last event. */
  seal: Head;
  frame: ExportReader['frame'];
  events: number;
}

/** Checks an export with nothing but its bytes, in one pass. Whatever is wrong with them is an `invalid` Refusal. */
export async function verifyExport(bytes: Bytes, { key, onEvent }: VerifyOptions = {}): Promise<Verified> {
  const reader = new ExportReader(bytes);
  try {
    const header = await reader.header();
    if (key !== undefined && !key.split(',').includes(header.publicKey))
      throw new Damage(`The export names the signer ${header.publicKey}, not ${key}.`);

    let last: StoredEvent | undefined;
    const events = watched(reader.events(header), (event) => {
      if (event.stream === `run/${header.runId}`) last = event;
      onEvent?.(event);
    });
    const { differences, ...found } = await audit(header.runId, events);
    if (last?.type !== 'RunFinished') throw new Damage('The run has no final seal.');
    if (differences.length) {
      const problems = differences.map((message): Problem => ({ code: 'evidence_mismatch', path: [], message }));
      throw new Refusal('invalid', 'The recorded results do not follow from the recorded evidence.', problems);
    }
    validated(Run, found.run);
    return { ...found, header, seal: headOf(last), frame: reader.frame, events: reader.lineNumber - 2 };
  } catch (error) {
    // An I/O error does not mean that the export is damaged. Any other error was caused by its contents.
    if (error instanceof Refusal || (error as NodeJS.ErrnoException).syscall) throw error;
    throw new Damage(`The export is damaged at or before line ${reader.lineNumber}: ${(error as Error).message}`);
  } finally {
    await reader.close();
  }
}

async function* watched<T>(items: AsyncIterable<T>, watch: (item: T) => void): AsyncGenerator<T> {
  for await (const item of items) {
    watch(item);
    yield item;
  }
}
