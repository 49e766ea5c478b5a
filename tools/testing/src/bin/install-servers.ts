// Installs the servers and Python packages before the tests start, because it can take longer than a test's time limit.
import { pythonEnvironments, pythonWith } from '../python.ts';
import { serverBinary } from '../server-binaries.ts';

await Promise.all([serverBinary('nats-server'), serverBinary('mongod'), ...pythonEnvironments().map(pythonWith)]);
