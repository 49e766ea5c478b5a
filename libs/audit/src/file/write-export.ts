import { createHash } from 'node:crypto';
import type { EventLog } from '@greenroom/backend';
import { openedStream, type Caller } from '@greenroom/contracts';
import { Refusal } from '@greenroom/errors';
import { RunRecord } from '../record/run-record.ts';
import { headerLine, trailerLine } from './format.ts';
import type { Signer } from './signing.ts';

const PIECE_LENGTH = 2 ** 16;

/** A finished run's export, in pieces. A refusal comes before the first of them. */
export async function exportRun(
  log: EventLog,
  signer: Signer,
  { tenant, actor }: Pick<Caller, 'tenant' | 'actor'>,
  runId: string,
): Promise<AsyncGenerator<Buffer>> {
  const record = await RunRecord.read(log, tenant, runId);
  if (record.last.type !== 'RunFinished')
    throw new Refusal('run_unfinished', 'Only a finished run is sealed. Wait for it, resume it or cancel it first.');

  // This installation cannot vouch for a run that it only opened, so that one keeps the signature it came with.
  const opened = record.last.signer && (await log.last<'ExportOpened'>(openedStream(tenant, runId)));
  if (opened) return pieces(record, opened.data.header, () => opened.data.trailer);

  const { publicKey } = signer;
  const header = headerLine({ runId, exportedAt: new Date().toISOString(), exportedBy: actor, publicKey });
  return pieces(record, header, (sha256) => trailerLine({ sha256, signature: signer.sign(sha256) }));
}

async function* pieces(record: RunRecord, header: string, trailer: (sha256: string) => string) {
  const digest = createHash('sha256');
  const digested = (text: string) => {
    const piece = Buffer.from(text);
    digest.update(piece);
    return piece;
  };
  let text = `${header}\n`;
  for await (const { line } of record.sealedEvents()) {
    text += `${line}\n`;
    if (text.length < PIECE_LENGTH) continue;
    yield digested(text);
    text = '';
  }
  yield Buffer.concat([digested(text), Buffer.from(`${trailer(digest.digest('hex'))}\n`)]);
}
