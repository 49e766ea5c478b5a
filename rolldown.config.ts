import { defineConfig } from 'rolldown';

// Nest names these optional packages, and Greenroom uses none of them.
const unusedByNest =
  /^(@nestjs\/(websockets|platform-express)|@fastify\/(view|multipart)|@grpc\/|kafkajs|mqtt|ioredis|amqplib|amqp-connection-manager)/;

export default defineConfig({
  input: { main: 'apps/cli/src/main.ts', 'store-worker': 'libs/backend-embedded/src/store-worker.ts' },
  platform: 'node',
  tsconfig: 'tsconfig.base.json',
  external: [unusedByNest],
  logLevel: 'warn',
  output: { dir: 'dist/cli', format: 'esm', cleanDir: true, keepNames: true },
});
