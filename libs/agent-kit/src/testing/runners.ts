// Finds which tests the runner is going to run, so that they can be played together. A wrong "no" is harmless: such a
// test plays its scenario when its own turn comes.

interface VitestGroup {
  tasks: { name: string; mode: string }[];
}

export interface VitestContext {
  task?: { suite?: VitestGroup; file: VitestGroup };
  signal?: AbortSignal;
}

interface JestBlock {
  name: string;
  parent?: JestBlock;
}

interface JestState {
  currentDescribeBlock?: JestBlock;
  testNamePattern?: RegExp | null;
}

interface Runner {
  name: string;
  /** Called from inside a test, with what that was given. It tells by a test's title whether it is selected. */
  selection(context?: VitestContext): (title: string) => boolean;
}

/** Call it while tests are being added. */
export function currentRunner(): Runner {
  // Jest has no public way to ask for its filter. Its runner, jest-circus, keeps it in this global.
  const key = Object.getOwnPropertySymbols(globalThis).find(({ description }) => description === 'JEST_STATE_SYMBOL');
  const state = key && (Reflect.get(globalThis, key) as JestState);
  return state ? jest(state) : { name: process.env.VITEST ? 'vitest' : 'node', selection: vitestSelection };
}

function jest({ currentDescribeBlock, testNamePattern }: JestState): Runner {
  const names: string[] = [];
  for (let block = currentDescribeBlock; block?.parent; block = block.parent) names.unshift(block.name);
  const isSelected = (title: string) =>
    testNamePattern === null || !!testNamePattern?.test([...names, title].join(' '));
  return { name: 'jest', selection: () => isSelected };
}

function vitestSelection({ task }: VitestContext = {}): (title: string) => boolean {
  const siblings = (task?.suite ?? task?.file)?.tasks ?? [];
  const selected = new Set(siblings.filter(({ mode }) => mode === 'run').map(({ name }) => name));
  return (title) => selected.has(title);
}
