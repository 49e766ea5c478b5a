import { createReadStream, readFileSync, statSync } from 'node:fs';
import { InvalidArgumentError, Option } from 'commander';
import { PUBLIC_KEY, verifyExport, type Verified, type VerifyOptions } from '@greenroom/audit';
import { Refusal } from '@greenroom/errors';
import { protectInputs } from '../../files/outputs.ts';

export const keyOption = () =>
  new Option('--key <key>', 'the public key that must have signed it, or a file of keys, one to a line').argParser(
    publicKey,
  );

function publicKey(given: string): string {
  protectInputs([given]);
  const keys = (statSync(given, { throwIfNoEntry: false })?.isFile() ? readFileSync(given, 'utf8') : given)
    .trim()
    .toLowerCase()
    .split(/[\s,]+/);
  if (keys.every((key) => PUBLIC_KEY.test(key))) return keys.join(',');
  throw new InvalidArgumentError('Give the 64 hexadecimal digits that `greenroom signing-key` prints.');
}

export async function verifyFile(file: string, options: VerifyOptions): Promise<Verified> {
  try {
    return await verifyExport(createReadStream(file, { highWaterMark: 2 ** 20 }), options);
  } catch (error) {
    if (error instanceof Refusal) throw error;
    throw unreadable(file, error);
  }
}

export const unreadable = (file: string, error: unknown): Refusal =>
  new Refusal('invalid', `${file} cannot be read (${(error as NodeJS.ErrnoException).code}).`);

export const signerLine = ({ header: { publicKey } }: Verified, key?: string): string =>
  key
    ? `Signed by ${publicKey}, the key that you gave.`
    : `Signed by ${publicKey}. The signer is unconfirmed: that key comes from the file itself. Confirm it with --key.`;
