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
export default {
  testEnvironment: 'node',
  testMatch: ['**/*.spec.ts'],
  testTimeout: 120_000,
  maxWorkers: '100%',
  // Jest never frees the ES modules of a finished test file.
  workerIdleMemoryLimit: '1GB',
  extensionsToTreatAsEsm: ['.ts'],
  modulePathIgnorePatterns: ['<rootDir>/.cache', '<rootDir>/.nx', '/dist/package.json', '/\\.venv/'],
  moduleNameMapper: {
    '^@greenroom/testing$': '<rootDir>/tools/testing/src/index.ts',
    '^@greenroom/(.*)$': ['<rootDir>/libs/$1/src/index.ts', '<rootDir>/services/$1/src/index.ts'],
  },
  transform: { '^.+\\.ts$': ['@swc/jest', swc] },
};
