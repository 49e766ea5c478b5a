import { defineConfig } from 'rolldown';

export default defineConfig({
  input: { chaos: 'tools/chaos/src/main.ts', cluster: 'tools/testing/src/bin/cluster.ts' },
  platform: 'node',
  tsconfig: 'tsconfig.base.json',
  external: ['mongoose'],
  logLevel: 'warn',
  output: { dir: '.cache/tools', format: 'esm', cleanDir: true },
});
