import { readdirSync, readFileSync } from 'node:fs';
import { DatabaseSync } from 'node:sqlite';
import mongoose from 'mongoose';
import { sortable } from '@greenroom/backend';
import type { Installation } from '@greenroom/testing';

/** Everything in the store, as text: the bytes of the data folder's files, or each MongoDB document. */
export async function stored(greenroom: Installation): Promise<string[]> {
  if (greenroom.mode === 'embedded') {
    return readdirSync(greenroom.path('.greenroom')).map((name) =>
      readFileSync(greenroom.path(`.greenroom/${name}`), 'latin1'),
    );
  }
  const client = new mongoose.mongo.MongoClient(greenroom.cluster.servers.mongodbUrl);
  try {
    const collections = await client.db().collections();
    const documents = await Promise.all(collections.map((collection) => collection.find().toArray()));
    return documents.flat().map((document) => JSON.stringify(document));
  } finally {
    await client.close();
  }
}

export interface Row {
  tenant: string;
  stream: string;
  version: number;
  line: string;
}

/**
 * Replaces the log's lines by what `edit` makes of them, as someone with access to the database could, and gives the lines
 * as they were. Embedded, no server may be running.
 */
export async function editLog(greenroom: Installation, edit: (rows: Row[]) => Row[]): Promise<Row[]> {
  if (greenroom.mode === 'embedded') {
    const database = new DatabaseSync(greenroom.path('.greenroom/greenroom.db'));
    const rows = database
      .prepare('SELECT tenant, stream, version, line FROM events ORDER BY position')
      .all() as unknown as Row[];
    database.exec('BEGIN; DELETE FROM events; DELETE FROM deliveries');
    const insert = database.prepare('INSERT INTO events (tenant, stream, version, line) VALUES (?, ?, ?, ?)');
    for (const { tenant, stream, version, line } of edit(rows)) insert.run(tenant, stream, version, line);
    database.exec('COMMIT');
    database.close();
    return rows;
  }
  const client = new mongoose.mongo.MongoClient(greenroom.cluster.servers.mongodbUrl);
  const commits = client.db().collection<{ _id: string; last: number; lines: string[] }>('commits');
  const rows = (await commits.find({}, { sort: { _id: 1 } }).toArray()).flatMap(({ _id, last, lines }) => {
    const [tenant = '', stream = ''] = _id.split('\0');
    return lines.map((line, index) => ({ tenant, stream, version: last - lines.length + 1 + index, line }));
  });
  const chunks = edit(rows).map(({ tenant, stream, version, line }) => ({
    _id: [tenant, stream, sortable(version)].join('\0'),
    last: version,
    lines: [line],
  }));
  await commits.deleteMany();
  await commits.insertMany(chunks);
  await client.close();
  return rows;
}
