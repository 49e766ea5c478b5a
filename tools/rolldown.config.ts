import { defineConfig } from 'rolldown';

export default defineConfig({
  input: {
    'keep-fixtures': 'tools/testing/src/bin/keep-fixtures.ts',
    'event-shapes': 'tools/contracts/main.ts',
    'guilty-agents': 'tools/guilty-agents/src/main.ts',
    chaos: 'tools/chaos/src/main.ts',
    bench: 'tools/bench/src/main.ts',
    'bench-floor': 'tools/bench/src/runners/floor.ts',
    cluster: 'tools/testing/src/bin/cluster.ts',
  },
  platform: 'node',
  tsconfig: 'tsconfig.base.json',
  // Packages stay in node_modules: only the workspace's own sources need compiling.
  external: (id) => /^(?!@greenroom\/)[@a-z]/.test(id) && !id.startsWith('tools/') && !id.startsWith('@oxc-project/'),
  logLevel: 'warn',
  output: { dir: '.cache/tools', format: 'esm', cleanDir: true },
});
