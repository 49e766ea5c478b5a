import { EMPTY, VersionConflict, type EventLog } from '@greenroom/backend';
import {
  idOf,
  openedPlanStream,
  openedStream,
  runStream,
  type Caller,
  type NewEvent,
  type Stream,
} from '@greenroom/contracts';
import { Refusal } from '@greenroom/documents';
import { ExportReader, type Bytes } from './export-reader.ts';
import { verifyExport, type Verified } from './verify-export.ts';

const STREAMS_AT_ONCE = 200;

/**
 * Verifies an export, and only then copies its run into the caller's tenant. Nobody subscribes to copies, so nothing
 * acts on them. The run's own stream comes last, in one commit: the run appears whole, and a second try finishes a first.
 */
export async function openExport(log: EventLog, caller: Caller, read: () => Bytes, key?: string): Promise<string> {
  const { tenant } = caller;
  const verified = await verifyExport(read(), { key });
  const { runId, publicKey: signer } = verified.header;
  await reserve(log, caller, verified);

  const copy = ({ stream, lines }: Lines) => {
    // A plan's id is shared by every run that uses it, so a stranger's plan must not take that name.
    const place = stream.startsWith('plan/')
      ? openedPlanStream(tenant, runId, idOf({ tenant, stream }))
      : { tenant, stream };
    const copies = lines.map((line) => ({ type: 'EventCopied' as const, data: { line, signer } }));
    return begin(log, place, copies, caller);
  };
  const streams = streamsIn(read());
  const { value: runLines } = await streams.next();
  const waiting: Lines[] = [];
  for await (const lines of streams) {
    if (waiting.push(lines) === STREAMS_AT_ONCE) await Promise.all(waiting.splice(0).map(copy));
  }
  await Promise.all(waiting.map(copy));
  await copy(runLines as Lines);
  return runId;
}

/** Takes the run's id for this very file, or refuses. */
async function reserve(log: EventLog, caller: Caller, { header: { runId }, frame }: Verified): Promise<void> {
  const stream = openedStream(caller.tenant, runId);
  const isTaken = await log.last(runStream(caller.tenant, runId));
  if (!isTaken) await begin(log, stream, [{ type: 'ExportOpened', data: frame }], caller);
  const opened = await log.last<'ExportOpened'>(stream);
  if (opened?.data.trailer !== frame.trailer)
    throw new Refusal('conflict', `There is a run ${runId} here already, and an export never replaces one.`);
}

/** Writes a stream unless it is there. */
async function begin(log: EventLog, stream: Stream, events: NewEvent[], caller: Caller): Promise<void> {
  try {
    await log.append(stream, EMPTY, events, caller);
  } catch (error) {
    if (!(error instanceof VersionConflict)) throw error;
  }
}

interface Lines {
  stream: string;
  lines: string[];
}

async function* streamsIn(bytes: Bytes): AsyncGenerator<Lines> {
  const reader = new ExportReader(bytes);
  let current: Lines | undefined;
  for await (const { stream, line } of reader.events(await reader.header())) {
    if (current && current.stream !== stream) yield current;
    if (current?.stream !== stream) current = { stream, lines: [] };
    current.lines.push(line);
  }
  if (current) yield current;
}
