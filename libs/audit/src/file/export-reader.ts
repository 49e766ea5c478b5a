import { createHash } from 'node:crypto';
import { EventTooNew, parseEvent } from '@greenroom/backend';
import type { StoredEvent } from '@greenroom/contracts';
import { Damage } from '../record/damage.ts';
import { NOT_AN_EXPORT, readHeader, readTrailer, type ExportHeader } from './format.ts';
import { isSignedBy } from './signing.ts';

export type Bytes = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

const NEWLINE = 0x0a;
const MAX_HEADER_BYTES = 2 ** 16;
const MAX_LINE_BYTES = 2 ** 28;
const CUT_SHORT = 'The file is cut short, or its last line is damaged: it does not end in a signature.';

/** Lines with their line feeds. `readline` would not do: it also breaks at characters that a message may hold. */
async function* linesOf(bytes: Bytes): AsyncGenerator<Buffer> {
  let pieces: Uint8Array[] = [];
  let length = 0;
  let limit = MAX_HEADER_BYTES;
  for await (const chunk of bytes) {
    for (let start = 0, end; start < chunk.length; start = end) {
      end = chunk.indexOf(NEWLINE, start) + 1 || chunk.length;
      pieces.push(chunk.subarray(start, end));
      if ((length += end - start) > limit) throw new Damage(NOT_AN_EXPORT);
      if (chunk[end - 1] !== NEWLINE) continue;
      yield Buffer.concat(pieces);
      [pieces, length, limit] = [[], 0, MAX_LINE_BYTES];
    }
  }
  if (length) yield Buffer.concat(pieces);
}

/** Reads an export from its first byte to its last. The signature is checked when the events run out. */
export class ExportReader {
  /** The header and the trailer as they are written, once they have been read. */
  readonly frame = { header: '', trailer: '' };
  lineNumber = 0;
  private readonly lines: AsyncGenerator<Buffer>;
  private readonly digest = createHash('sha256');

  constructor(bytes: Bytes) {
    this.lines = linesOf(bytes);
  }

  async header(): Promise<ExportHeader> {
    const line = await this.next();
    if (!line) throw new Damage(`The file is empty. ${NOT_AN_EXPORT}`);
    this.digest.update(line);
    return readHeader((this.frame.header = line.toString().replace(/\n$/, '')));
  }

  async *events({ publicKey }: ExportHeader): AsyncGenerator<StoredEvent> {
    for (;;) {
      const bytes = await this.next();
      if (bytes?.at(-1) !== NEWLINE) throw new Damage(CUT_SHORT);
      const line = bytes.toString('utf8', 0, bytes.length - 1);
      const trailer = readTrailer(line);
      if (!trailer) {
        this.digest.update(bytes);
        yield eventIn(line);
        continue;
      }
      if (trailer.sha256 !== this.digest.digest('hex') || !isSignedBy(publicKey, trailer.sha256, trailer.signature))
        throw new Damage('The signature does not match: the file was changed after it was signed.');
      if (await this.next()) throw new Damage('Something follows the signature.');
      this.frame.trailer = line;
      return;
    }
  }

  /** Closes the source, whether or not it was read to its end. */
  async close(): Promise<void> {
    await this.lines.return(undefined);
  }

  private async next(): Promise<Buffer | undefined> {
    const { done, value } = await this.lines.next();
    if (done) return undefined;
    this.lineNumber++;
    return value;
  }
}

function eventIn(line: string): StoredEvent {
  let event: StoredEvent;
  try {
    event = parseEvent(line);
  } catch (error) {
    // The signature comes last, so it is not yet known whether a later release really wrote this line.
    throw error instanceof EventTooNew
      ? new Damage(`${error.message} If it is up to date, the file was changed.`)
      : error;
  }
  // Refuse an `EventCopied`: it is read as the event that it wraps, not as the line that was signed.
  if (event.line !== line || event.signer !== undefined || typeof event.stream !== 'string')
    throw new Damage('A line is neither an event nor the signature.');
  return event;
}
