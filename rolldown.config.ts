import { resolve } from 'node:path';
import { defineConfig } from 'rolldown';

// Nest names these optional packages, and Greenroom uses none of them.
const unusedByNest =
  /^(@nestjs\/(websockets|platform-express)|@fastify\/(view|multipart)|class-transformer|@grpc\/|kafkajs|mqtt|ioredis|amqplib|amqp-connection-manager)/;

// Under Node these resolve to CommonJS builds, of which nothing can be left out.
const moduleBuilds = {
  'class-validator$': resolve('node_modules/class-validator/esm2015/index.js'),
  rxjs$: resolve('node_modules/rxjs/dist/esm/index.js'),
  'rxjs/operators$': resolve('node_modules/rxjs/dist/esm/operators/index.js'),
};

export default defineConfig({
  input: {
    main: 'apps/cli/src/main.ts',
    'store-worker': 'libs/backend-embedded/src/store-worker.ts',
    'import-worker': 'libs/suite-file/src/import/import-worker.ts',
    'regex-worker': 'libs/regex/src/regex-worker.ts',
    'world-code-worker': 'libs/world-code/src/world-code-worker.ts',
    'suite-validation-worker': 'libs/suite-validation/src/suite-validation-worker.ts',
  },
  platform: 'node',
  tsconfig: 'tsconfig.base.json',
  external: [unusedByNest],
  resolve: { alias: moduleBuilds },
  logLevel: 'warn',
  output: {
    dir: 'dist/cli',
    format: 'esm',
    cleanDir: true,
    keepNames: true,
    comments: { jsdoc: false, annotation: false },
  },
});
