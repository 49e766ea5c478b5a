// Checks that released events still fit their types. With `keep`, it then records the present types as released.
import { readFileSync, writeFileSync } from 'node:fs';
import ts from 'typescript';
import { versionOf, type EventType } from '@greenroom/contracts';
import { breakingChanges, shapesIn, type Shapes } from './event-shapes.ts';

const RELEASED = 'proto/released-shapes.json';

const { config } = ts.readConfigFile('tsconfig.base.json', (file) => readFileSync(file, 'utf8')) as { config: object };
const { options } = ts.parseJsonConfigFileContent(config, ts.sys, process.cwd());
const present = shapesIn('libs/contracts/src/events/index.ts', options, (type) => versionOf(type as EventType));
const changes = breakingChanges(JSON.parse(readFileSync(RELEASED, 'utf8')) as Shapes, present);

if (changes.length) {
  console.error(changes.join('\n'));
  console.error(
    'Stored events would be misread. Undo this, or add an upcaster in libs/contracts/src/events/versions.ts.',
  );
  process.exitCode = 1;
} else if (process.argv[2] === 'keep') {
  const lines = Object.entries(present).map(([path, kinds]) => `${JSON.stringify(path)}: ${JSON.stringify(kinds)}`);
  writeFileSync(RELEASED, `{\n${lines.join(',\n')}\n}\n`);
}
