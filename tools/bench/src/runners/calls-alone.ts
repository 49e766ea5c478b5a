import { join } from 'node:path';
import { ROOT } from '@greenroom/testing';
import { jobEnvironment, readJson, type Runner } from './runner.ts';

export const CALLS_ALONE: Runner = {
  name: 'HTTP calls alone',
  prepare: (job) => ({ args: [join(ROOT, '.cache', 'tools', 'bench-floor.js')], env: jobEnvironment(job) }),
  passed: (folder) => readJson(folder, 'passed.json') as number,
};
