// Type-checks one project. tsc cannot narrow a configuration from its command line, so this writes one.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';

const root = String(process.argv[2]);
let config = `${root}/tsconfig.json`;
if (!existsSync(config)) {
  config = `.cache/tsconfig.${root.replaceAll('/', '-')}.json`;
  mkdirSync('.cache', { recursive: true });
  writeFileSync(config, JSON.stringify({ extends: '../tsconfig.source.json', include: [`../${root}`] }));
}
const tsc = spawnSync(process.execPath, ['node_modules/@typescript/native/bin/tsc', '-p', config], {
  stdio: 'inherit',
});
process.exitCode = tsc.status ?? 1;
