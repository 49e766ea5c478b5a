import { readdirSync, readFileSync } from 'node:fs';
import mongoose from 'mongoose';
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
