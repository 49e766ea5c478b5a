// A user's project for each test runner, with the same agent in each language.
import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import { pythonWith, ROOT } from '@greenroom/testing';

const JS_AGENT = `
const kit = new AgentKit();
const getOrder = kit.tool('get_order', () => 'the real order');
const meeting = [];
function breakDown() {
  throw new RangeError('No stock', { cause: new Error('The shelf is empty') });
}
function agent({ message, messages }) {
  appendFileSync('heard', message + '\\n');
  if (message === 'order') return getOrder({ id: 7 }).then((text) => ({ text }));
  if (message === 'meet') return new Promise((resolve) => meeting.push(resolve) === 2 && meeting.forEach((go) => go('met')));
  if (message === 'report') return { text: 'done', toolCalls: [{ name: 'get_order', input: { id: 7 }, output: 'sent' }] };
  if (message === 'throw') breakDown();
  if (message === 'hang') return new Promise(() => {});
  if (message === 'wait') return (async () => {
    while (!existsSync('go')) await setTimeout(20, 0, { ref: false });
    return 'waited';
  })();
  if (message !== 'nothing') return messages.map(({ content }) => content).join('+');
}`;

const PYTHON_AGENT = `
import asyncio, threading, time
from pathlib import Path
from greenroom_agent_kit import AgentKit
from greenroom_agent_kit.testing import suite

kit = AgentKit()
meeting = threading.Barrier(2)

@kit.tool()
async def get_order(id):
    return "the real order"

async def look_up():
    return {"text": await get_order(7)}

def breakDown():
    raise ValueError("No stock") from KeyError("The shelf is empty")

def agent(turn):
    with open("heard", "a") as heard:
        heard.write(turn.message + "\\n")
    match turn.message:
        case "order": return look_up()
        case "meet": meeting.wait(); return "met"
        case "report": return {"text": "done", "toolCalls": [{"name": "get_order", "input": {"id": 7}, "output": "sent"}]}
        case "throw": breakDown()
        case "hang": time.sleep(3600)
        case "nothing": return None
        case "wait":
            while not Path("go").exists(): time.sleep(0.02)
            return "waited"
    return "+".join(message["content"] for message in turn.messages)
`;

const IMPORTS = {
  'appendFileSync, existsSync': 'node:fs',
  setTimeout: 'node:timers/promises',
  AgentKit: '@greenroom/agent-kit',
  testSuite: '@greenroom/agent-kit/testing',
};

export interface Runner {
  /** The name and text of a test file that runs `NAME.json`. */
  testFile(name: string, options: Record<string, string | number>): [string, string];
  command(): Promise<string[]>;
  filter: string;
  inParallel: string[];
}

function javaScript(extension: string, testFrom: string, command: string[]): Runner {
  const imports = Object.entries({ ...IMPORTS, 'describe, test': testFrom }).map(([names, from]) =>
    extension === 'cjs' ? `const { ${names} } = require('${from}');` : `import { ${names} } from '${from}';`,
  );
  return {
    testFile: (name, options) => [
      `${name}.test.${extension}`,
      `${imports.join('\n')}${JS_AGENT}
describe('desk', () => testSuite(test, '${name}.json', agent, { kit, ...${JSON.stringify(options)} }));`,
    ],
    command: async () => [process.execPath, ...command],
    filter: '-t',
    inParallel: ['--maxWorkers=3'],
  };
}

const JEST = [join(ROOT, 'node_modules/jest/bin/jest.js'), '--config={"transform":{}}', '--cacheDirectory=.jest'];

export const RUNNERS = {
  'Jest with CommonJS': javaScript('cjs', '@jest/globals', JEST),
  'Jest with ES modules': javaScript('mjs', '@jest/globals', ['--experimental-vm-modules', ...JEST]),
  Vitest: javaScript('mjs', 'vitest', [join(ROOT, 'node_modules/vitest/vitest.mjs'), 'run']),
  pytest: {
    testFile: (name, options) => [
      `test_${name}.py`,
      `${PYTHON_AGENT}\ntest_desk = suite("${name}.json", agent, kit=kit, **${JSON.stringify(options)})`,
    ],
    command: async () => [await pythonWith('pytest'), '-m', 'pytest'],
    filter: '-k',
    inParallel: ['-n', '3', '--dist', 'loadfile'],
  },
} satisfies Record<string, Runner>;

/** Gives a folder, and so the projects below it, the built kit, the CLI and Vitest. */
export function installPackages(folder: string): void {
  const modules = join(folder, 'node_modules');
  // A copy is built, since another test may be building the kit itself. At this depth its tsconfig still works.
  mkdirSync(join(ROOT, '.cache'), { recursive: true });
  const copy = mkdtempSync(join(ROOT, '.cache', 'agent-kit-'));
  cpSync(join(ROOT, 'libs', 'agent-kit'), copy, { recursive: true, filter: (path) => basename(path) !== 'dist' });
  execFileSync('npm', ['run', 'build'], { cwd: copy });
  cpSync(join(copy, 'dist'), join(modules, '@greenroom', 'agent-kit'), { recursive: true });
  rmSync(copy, { recursive: true });
  symlinkSync(ROOT, join(modules, 'greenroom'));
  symlinkSync(join(ROOT, 'node_modules', 'vitest'), join(modules, 'vitest'));
}
