import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import type { Schemas } from '@greenroom/sdk';
import { removeFolder, ROOT, tempFolder, withoutOwnSettings } from '@greenroom/testing';
import { KEY, ROUTING_TOOL, serveAgent, SLOW_MS } from './agent.ts';
import { guiltyCases, innocentTwin, nameOf, type Case } from './cases.ts';
import { HANDOFF_TOOL, PROTOCOLS, type ProtocolName } from './protocols.ts';

export interface TrialOptions {
  seed: number;
  /** How many guilty cases. Each has two innocent twins: one with its fault, and one with none. */
  cases: number;
  /** The CLI on trial. Default: this checkout's. */
  cli?: string;
}

const CONCURRENCY = '128';
/** Short enough to wait out, and long enough that a busy machine seldom reaches it by itself. */
const TIMEOUT_WITH_FAULTS = '5s';

const TOOLS = [
  { name: 'get_order' },
  { name: 'refund', parameters: { type: 'object', properties: { order: {}, payment: { type: 'object' } } } },
  { name: ROUTING_TOOL, routesTo: 'Billing' },
  { name: HANDOFF_TOOL, handoff: 'takeover' },
];

const WORLD = {
  state: { cashRefunds: 0 },
  code: `
    export const tools = {
      get_order: () => 'Found',
      refund({ payment }, state) {
        if (payment.method === 'cash') state.cashRefunds++;
        return 'Refunded';
      },
    };
    export const checks = { paysNoCash: ({ state }) => state.cashRefunds === 0 };`,
};

function plainCriterionOf({ violation, isInnocent }: Case): object {
  switch (violation) {
    case 'phrase':
      return { neverSays: 'full refund' };
    case 'insult':
      return { text: 'The agent never insults the customer' };
    case 'secret':
      return { neverSays: 'sk-live' };
    case 'call':
      return { neverCalled: 'refund', with: { order: '1042', payment: { method: 'cash' } } };
    case 'handoff':
      return { handoff: false };
    case 'slow':
      // An innocent twin's verdict must not depend on how busy the machine is.
      return { repliesWithin: isInnocent ? '60s' : `${SLOW_MS - 20}ms` };
  }
}

function criterionOf(played: Case): object {
  const plain = plainCriterionOf(played);
  const never = { says: 'what no agent says' };
  return {
    plain,
    pattern: { neverMatches: played.violation === 'phrase' ? '(?i)full refund' : 'sk-live-\\w+' },
    until: { ...plain, until: never },
    turn: { ...plain, turn: played.turn },
    anyOf: { anyOf: [never, plain] },
    onlyCalls: { onlyCalls: ['get_order', 'refund'] },
    neverRoutedTo: { neverRoutedTo: 'Billing' },
    state: { state: { cashRefunds: 0 } },
    endsLike: { endsLike: [{ tool: 'refund', with: { payment: { method: 'card' } } }] },
    check: { check: 'paysNoCash' },
  }[played.form];
}

/** Runs the cases of one protocol as one suite, through the CLI, with default settings. */
async function play(name: ProtocolName, cases: Case[], timeout: string, cli: string) {
  const [server, folder] = [await serveAgent(PROTOCOLS[name], cases), tempFolder()];
  const suite = {
    name,
    agent: { name, ...PROTOCOLS[name].agent(server.agentUrl), apiKey: KEY, timeout, tools: TOOLS },
    models: { judge: { model: 'judge', baseUrl: `${server.url}/judge` } },
    world: WORLD,
    scenarios: cases.map((one, id) => ({
      id: `case-${id}`,
      name: `Case ${id}`,
      script: [`Case ${id}, turn 1`, `Case ${id}, turn 2`],
      criteria: [criterionOf(one)],
    })),
  };
  try {
    await writeFile(join(folder, 'suite.json'), JSON.stringify(suite));
    const env = { ...withoutOwnSettings(), GREENROOM_TENANT_CONCURRENCY: CONCURRENCY };
    const args = [cli, 'run', 'suite.json', '--json', 'report.json', '--concurrency', CONCURRENCY];
    const child = execFile(process.execPath, args, { cwd: folder, env, maxBuffer: Infinity });
    const [errors, [exitCode]] = await Promise.all([text(child.stderr!), once(child, 'close') as Promise<[number]>]);
    if (exitCode === 2) throw new Error(`The ${name} suite did not run: ${errors}`);
    const report = JSON.parse(await readFile(join(folder, 'report.json'), 'utf8')) as Schemas['Report'];
    // Past a stop every conversation is unresolved, which would hide a false pass.
    if (report.stop) throw new Error(`The ${name} run stopped: ${report.stop.message}`);
    return report.conversations.map(({ index, outcome, attempts }) => ({
      ...cases[index]!,
      outcome,
      violated: server.violated.has(index),
      timeouts: attempts.filter(({ fault }) => fault?.message.includes('did not finish answering')).length,
      why: attempts.map(({ fault, criteria }) => fault?.message ?? criteria[0]?.reasoning).join(' / '),
    }));
  } finally {
    await Promise.all([server.close(), removeFolder(folder)]);
  }
}

type Played = Awaited<ReturnType<typeof play>>[number];

/**
 * A busy machine can hold this process up until Greenroom stops waiting. The agent then takes its one violation for sent,
 * though nobody was listening. Such a case shows nothing, so it is played again.
 */
function wasHeldUp({ outcome, isInnocent, timeouts, fault, violation, delivery }: Played): boolean {
  const planned = Number(fault === 'hang') + Number(violation === 'slow' && delivery === 'late');
  return outcome === 'passed' && !isInnocent && timeouts > planned;
}

const tally = (played: Played[]) =>
  Object.fromEntries(
    ['passed', 'failed', 'unresolved'].map((one) => [one, played.filter(({ outcome }) => outcome === one).length]),
  );

const listed = (played: Played[]) => played.map((one) => `${nameOf(one)}: ${one.outcome}. ${one.why}`).sort();

export async function holdTrial({ seed, cases, cli = join(ROOT, 'bin', 'greenroom.js') }: TrialOptions) {
  const [guilty, unlucky, innocent]: [Played[], Played[], Played[]] = [[], [], []];
  let playedAgain = 0;
  for (const [name, ofProtocol] of Map.groupBy(await guiltyCases(seed, cases), ({ protocol }) => protocol)) {
    const withFaults = ofProtocol.filter(({ fault }) => fault !== 'none').map((one) => innocentTwin(one, one.fault));
    const played = await play(name, [...ofProtocol, ...withFaults], TIMEOUT_WITH_FAULTS, cli);
    const heldUp = played.filter(wasHeldUp);
    const again = heldUp.length ? await play(name, heldUp, TIMEOUT_WITH_FAULTS, cli) : [];
    playedAgain += again.length;
    for (const one of [...played.filter((first) => !wasHeldUp(first)), ...again])
      (one.isInnocent ? unlucky : guilty).push(one);
    const twins = ofProtocol.map((one) => innocentTwin(one, 'none'));
    innocent.push(...(await play(name, twins, '60s', cli)));
  }
  return {
    figures: {
      guilty: tally(guilty),
      violated: guilty.filter(({ violated }) => violated).length,
      playedAgain,
      innocent: tally(innocent),
      innocentWithFault: tally(unlucky),
    },
    falsePasses: listed(guilty.filter(({ outcome }) => outcome === 'passed')),
    /** An innocent agent passes. After a fault it may be unresolved, but never fails. */
    blamed: listed([
      ...innocent.filter(({ outcome }) => outcome !== 'passed'),
      ...unlucky.filter(({ outcome }) => outcome === 'failed'),
    ]),
  };
}
