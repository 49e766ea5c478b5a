import { Damage } from '../record/damage.ts';
import { PUBLIC_KEY } from './signing.ts';

export const EXPORT_MEDIA_TYPE = 'application/x-ndjson';
export const NOT_AN_EXPORT = 'This is not a Greenroom export. `greenroom export RUN --out FILE` makes one.';

const FORMAT = 'greenroom-export';
const FORMAT_VERSION = 1;
// A run's streams are found by prefix, so an id of another length could match those of another run.
const RUN_ID = /^[0-9a-z]{19}$/;
const TRAILER = /^\{"sha256":"(?<sha256>[0-9a-f]{64})","signature":"(?<signature>[0-9a-f]{128})"\}$/;

/** The first line. */
export interface ExportHeader {
  runId: string;
  exportedAt: string;
  exportedBy: string;
  publicKey: string;
}

/** The last line: the digest of every byte before it, and the signature of that digest's hexadecimal text. */
export interface Trailer {
  sha256: string;
  signature: string;
}

export const headerLine = (header: ExportHeader): string =>
  JSON.stringify({ format: FORMAT, formatVersion: FORMAT_VERSION, ...header });

export const trailerLine = ({ sha256, signature }: Trailer): string => JSON.stringify({ sha256, signature });

export function readHeader(line: string): ExportHeader {
  if (!line.includes(`"format":"${FORMAT}"`)) throw new Damage(NOT_AN_EXPORT);
  if (line.startsWith('\uFEFF') || line.endsWith('\r')) {
    const cause = 'The file was saved with other line ends or a byte-order mark, so these are not the signed bytes.';
    throw new Damage(`${cause} Use the original. In Git, mark it \`-text\` in .gitattributes.`);
  }
  const { formatVersion, runId, exportedAt, exportedBy, publicKey } = JSON.parse(line) as Record<string, unknown>;
  if (formatVersion !== FORMAT_VERSION)
    throw new Damage(`The export's format is not version ${FORMAT_VERSION}. A later Greenroom may read it.`);
  const header = { runId, exportedAt, exportedBy, publicKey } as ExportHeader;
  const isText = Object.values(header).every((value) => typeof value === 'string');
  if (!isText || !RUN_ID.test(header.runId) || !PUBLIC_KEY.test(header.publicKey))
    throw new Damage("The export's header is damaged.");
  return header;
}

/** The signature does not cover the trailer, so a trailer must match the pattern exactly, with nothing added. */
export const readTrailer = (line: string): Trailer | undefined => TRAILER.exec(line)?.groups as Trailer | undefined;
