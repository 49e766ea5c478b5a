import { beginStream, headOf, type EventLog } from '@greenroom/backend';
import {
  idOf,
  openedPlanStream,
  openedScenarioStream,
  openedStream,
  runStream,
  type Caller,
  type Stream,
} from '@greenroom/contracts';
import { Refusal } from '@greenroom/errors';
import { ExportReader, type Bytes } from './export-reader.ts';
import { verifyExport, type Verified } from './verify-export.ts';

/** The gateway holds an export in memory while it is opened. */
export const MAX_OPENED_BYTES = 128 * 2 ** 20;
const STREAMS_AT_ONCE = 200;

/**
 * Verifies an export, and only then copies its run into the caller's tenant. Nobody subscribes to copies, so nothing
 * acts on them. The run's own stream comes last, in one commit: the run appears whole, and a second try finishes a
 * first. `read` is called twice, and must give the same bytes each time.
 */
export async function openExport(log: EventLog, caller: Caller, read: () => Bytes, key?: string): Promise<string> {
  const { tenant } = caller;
  const verified = await verifyExport(read(), { key });
  const { runId, publicKey: signer } = verified.header;
  const present = await log.last(runStream(tenant, runId));
  if (present && headOf(present).hash === verified.seal.hash) return runId;
  if (present || !(await reserve(log, caller, verified)))
    throw new Refusal(
      'already_exists',
      `Run ${runId} is here already, in another state, and an export never replaces a run.`,
    );

  const copy = ({ stream, lines }: Lines) => {
    const copies = lines.map((line) => ({ type: 'EventCopied' as const, data: { line, signer } }));
    return beginStream(log, placeOfCopy(runId, { tenant, stream }), copies, caller);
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

/** Plans and scenarios are shared between runs, so their copies go under names that belong to this run alone. */
function placeOfCopy(runId: string, original: Stream): Stream {
  if (original.stream.startsWith('plan/')) return openedPlanStream(original.tenant, runId, idOf(original));
  return original.stream.startsWith('scenario/') ? openedScenarioStream(runId, original) : original;
}

/** Reserves the run's id for this file. False means that a different file has already reserved it. */
async function reserve(log: EventLog, caller: Caller, { header, frame }: Verified): Promise<boolean> {
  const stream = openedStream(caller.tenant, header.runId);
  await beginStream(log, stream, [{ type: 'ExportOpened', data: frame }], caller);
  return (await log.last<'ExportOpened'>(stream))?.data.trailer === frame.trailer;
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
