// An Nx plugin that gives every folder with a project.json its `lint`, `typecheck` and `test` targets.
import { globSync } from 'node:fs';
import { dirname } from 'node:path';

/** Generated code is ignored by Git, so Nx does not see it unless it is told to. */
const GENERATED = { runtime: 'cat libs/*/src/generated/*.ts libs/*/src/generated/*/*/*.ts 2> /dev/null | cksum' };
const INPUTS = ['default', '^default', 'toolchain', GENERATED];
const END_TO_END = ['tools/e2e', 'tools/bench'];

/** @param {string} root @param {string} cwd */
function targetsOf(root, cwd) {
  const has = (/** @type {string} */ pattern) => globSync(`${root}/**/${pattern}`, { cwd }).length > 0;
  const target = (/** @type {string} */ command, /** @type {string[]} */ ...more) => ({
    command,
    cache: true,
    inputs: [...INPUTS, ...more],
  });
  // End-to-end tests run the whole product and its docs without importing them, and take the whole machine.
  const test = END_TO_END.includes(root)
    ? { ...target(`npm run -s jest -- ${root}/`, '{workspaceRoot}/**/*'), parallelism: false }
    : target(`npm run -s jest -- ${root}/ --runInBand`, '{workspaceRoot}/jest.config.js');
  if (!has('*.ts')) return {};
  return {
    lint: target(`oxlint --type-aware --deny-warnings ${root}`, '{workspaceRoot}/.oxlintrc.json'),
    typecheck: target(`node tools/nx/typecheck.js ${root}`),
    ...(has('*.spec.ts') && { test }),
  };
}

/** @type {import('nx/src/devkit-exports.js').CreateNodes} */
export const createNodes = [
  '**/project.json',
  (files, _, { workspaceRoot }) =>
    files.map((file) => [
      file,
      { projects: { [dirname(file)]: { targets: targetsOf(dirname(file), workspaceRoot) } } },
    ]),
];
