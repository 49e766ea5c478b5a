// Installs the servers before the tests start, because it can take longer than a test's time limit.
import { serverBinary } from '../server-binaries.ts';

await Promise.all([serverBinary('nats-server'), serverBinary('mongod')]);
