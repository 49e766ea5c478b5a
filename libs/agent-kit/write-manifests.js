// The package also has a CommonJS build, since Jest cannot `require` an ES module.
import { readFileSync, writeFileSync } from 'node:fs';

const { scripts: _, ...manifest } = JSON.parse(readFileSync('package.json', 'utf8'));
for (const [entry, source] of Object.entries(manifest.exports)) {
  const file = source.replace('./src/', '').replace(/\.ts$/, '.js');
  manifest.exports[entry] = { require: `./commonjs/${file}`, default: `./${file}` };
}
writeFileSync('dist/package.json', JSON.stringify(manifest, null, 2));
writeFileSync('dist/commonjs/package.json', JSON.stringify({ type: 'commonjs' }));
