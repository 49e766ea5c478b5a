import { readFileSync, writeFileSync } from 'node:fs';
import type { mongo } from 'mongoose';
import { eventually } from './eventually.ts';
import { StandIn, type Asked } from './stand-in/index.ts';

/**
 * From the repository's root. It has a folder for each release, which holds:
 * - `run.jsonl`, `signer.pub`, `report.json` and `data/`: one run, as an export and in a data folder;
 * - `embedded/` and `cluster/`: a tenant with a suite of several revisions, in each mode's database.
 */
export const KEPT_FIXTURES = 'tools/testing/fixtures';

/** The master key of the kept databases. It guards nothing. */
export const FIXTURE_MASTER_KEY = 'the-published-master-key-of-the-kept-fixtures';

/** The keys that a kept suite holds as secrets. Its second push gave the agent a new one. */
export const FIXTURE_KEYS = { firstAgent: 'first-agent-key', secondAgent: 'second-agent-key', judge: 'judge-key' };

/** A secret works only at the address that it was saved for, so kept suites need a port that never changes. */
const FIXTURE_PORT = 9417;

/** The `tenant.json` beside a kept database. */
export interface KeptTenant {
  apiKey: string;
  suiteId: string;
  /** The suite's revision after its first push. */
  firstRevision: number;
  /** A run of that revision. */
  firstRunId: string;
  /** What the release answered to GET requests, by path. */
  answers: Record<string, object>;
}

/** The agent and models of kept suites. The agent and the judge answer 401 to a request without their key. */
export async function startKeptStandIn(): Promise<StandIn> {
  const demanding =
    (...keys: string[]) =>
    ({ headers }: Asked) =>
      keys.some((key) => headers.authorization === `Bearer ${key}`) ? undefined : { status: 401 };
  // Another checkout's tests may have the port for a while.
  const standIn = await eventually(() => new StandIn().start(FIXTURE_PORT));
  return standIn
    .answer('agent', demanding(FIXTURE_KEYS.firstAgent, FIXTURE_KEYS.secondAgent))
    .answer('judge', demanding(FIXTURE_KEYS.judge));
}

interface DumpLine {
  collection: string;
  document: mongo.Document;
}

async function withDatabase(url: string, use: (database: mongo.Db) => Promise<void>): Promise<void> {
  const { default: mongoose } = await import('mongoose');
  const client = new mongoose.mongo.MongoClient(url);
  await use(client.db()).finally(() => client.close());
}

/** Writes every document as a line of JSON, which any version of MongoDB can take back. */
export const dumpMongodb = (url: string, file: string): Promise<void> =>
  withDatabase(url, async (database) => {
    const lines: DumpLine[] = [];
    for (const collection of await database.collections()) {
      for await (const document of collection.find().sort({ _id: 1 }))
        lines.push({ collection: collection.collectionName, document });
    }
    writeFileSync(file, lines.map((line) => `${JSON.stringify(line)}\n`).join(''));
  });

/** Replaces the whole database by a dump. */
export const restoreMongodb = (url: string, file: string): Promise<void> =>
  withDatabase(url, async (database) => {
    await database.dropDatabase();
    const lines = readFileSync(file, 'utf8').trimEnd().split('\n');
    const dumped = lines.map((line) => JSON.parse(line) as DumpLine);
    for (const [name, group] of Map.groupBy(dumped, ({ collection }) => collection))
      await database.collection(name).insertMany(group.map(({ document }) => document));
  });
