import { Refusal } from '@greenroom/errors';
import mongoose, { type Connection } from 'mongoose';

export async function connect(url: string): Promise<Connection> {
  const connection = mongoose.createConnection();
  try {
    await connection.openUri(url, {
      writeConcern: { w: 'majority', journal: true, wtimeoutMS: 10_000 },
      readConcern: { level: 'majority' },
      readPreference: 'primary',
      // `withRetries` retries for longer than the driver would, and spares the server a session record for each write.
      retryWrites: false,
      serverSelectionTimeoutMS: 10_000,
      socketTimeoutMS: 30_000,
    });
  } catch (error) {
    throw new Refusal('unavailable', `Cannot connect to GREENROOM_MONGODB_URL: ${(error as Error).message}`);
  }
  const hello = await connection.getClient().db().command({ hello: 1 });
  if (hello.setName || hello.msg === 'isdbgrid') return connection;
  await connection.close();
  throw new Refusal('invalid', 'GREENROOM_MONGODB_URL must name a replica set. One member is enough.');
}
