import { afterEach, beforeEach, expect, it, jest } from '@jest/globals';
import { openEmbedded, type EmbeddedBackend } from '@greenroom/backend-embedded';
import { removeFolder, tempFolder } from '@greenroom/testing';
import { RequestRecorders } from './request-recorders.ts';

const caller = { tenant: 't', actor: 'simulator', causation: 'test' };
const body = JSON.stringify({ instructions: 'Refund nothing without a receipt. '.repeat(100) });
let dataDir: string;
let backend: EmbeddedBackend;

beforeEach(async () => {
  dataDir = tempFolder();
  backend = await openEmbedded({ dataDir, subscriptions: {}, onFailure: (error) => expect(error).toBeUndefined() });
});

afterEach(async () => {
  await backend.close();
  await removeFolder(dataDir);
});

/** One attempt that sends the body. Resolves when its step could be committed. */
async function attempt(replica: RequestRecorders): Promise<void> {
  const recorder = replica.open(caller, 'run', []);
  recorder.add('agent', { body });
  await recorder.textsStored();
}

const sharedTexts = () => backend.log.streams('t', { prefix: 'shared-text/run', limit: 10 });

it('stores a text once when replicas race, with one write from each', async () => {
  const write = jest.spyOn(backend.log, 'write');
  const replicas = [new RequestRecorders(backend.log), new RequestRecorders(backend.log)];
  await Promise.all(replicas.flatMap((replica) => Array.from({ length: 5 }, () => attempt(replica))));
  await attempt(replicas[0]!);
  expect(await sharedTexts()).toHaveLength(1);
  expect(write).toHaveBeenCalledTimes(2);
});

it('fails every attempt that named a text whose write failed, and writes it again for the next', async () => {
  const replica = new RequestRecorders(backend.log);
  await attempt(replica);
  jest.spyOn(backend.log, 'write').mockRejectedValueOnce(new Error('The disk is full.'));
  const waiting = await Promise.allSettled([attempt(replica), attempt(replica)]);
  expect(waiting.map(({ status }) => status)).toEqual(['rejected', 'rejected']);
  await attempt(replica);
  expect(await sharedTexts()).toHaveLength(1);
});
