const swc = {
  swcrc: false,
  module: { type: 'es6' },
  jsc: {
    target: 'es2024',
    parser: { syntax: 'typescript', decorators: true },
    transform: { legacyDecorator: true, decoratorMetadata: true, useDefineForClassFields: false },
  },
};

/** @type {import('jest').Config} */
const shared = {
  testEnvironment: 'node',
  extensionsToTreatAsEsm: ['.ts'],
  modulePathIgnorePatterns: ['<rootDir>/.cache', '<rootDir>/.nx', '/dist/package.json', '/\\.venv/'],
  moduleNameMapper: {
    '^@greenroom/testing$': '<rootDir>/tools/testing/src/index.ts',
    '^@greenroom/(.*)$': ['<rootDir>/libs/$1/src/index.ts', '<rootDir>/services/$1/src/index.ts'],
  },
  transform: { '^.+\\.ts$': ['@swc/jest', swc] },
};

/** These drive the built CLI. */
const END_TO_END = ['<rootDir>/tools/e2e/', '<rootDir>/tools/bench/'];

/** @type {import('jest').Config} */
export default {
  testTimeout: 120_000,
  maxWorkers: '100%',
  // Jest never frees the ES modules of a finished test file.
  workerIdleMemoryLimit: '1GB',
  projects: [
    {
      ...shared,
      displayName: 'unit',
      testMatch: ['**/*.spec.ts'],
      testPathIgnorePatterns: ['/node_modules/', ...END_TO_END],
    },
    {
      ...shared,
      displayName: 'e2e',
      testMatch: END_TO_END.map((folder) => `${folder}**/*.spec.ts`),
      // Jest runs this only when a test of this project is selected.
      globalSetup: '<rootDir>/tools/testing/build-if-stale.js',
    },
  ],
};
