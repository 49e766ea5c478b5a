// `npm start`: serves Greenroom and the example agent, and runs as much of the example suite as can be run.
import { relative } from 'node:path';
import { MODEL_DRIVEN, SCRIPTED, selecting, startAgent, SUITE } from './example.ts';
import { CLI, exitCodeOf, freePort, start, startServer } from './programs.ts';

const AGENT_PORT = 7401;
const hasModel = Boolean(process.env.GREENROOM_MODEL);
// The example stays on this machine, whichever installation the shell is set up for.
const local = { GREENROOM_URL: undefined, GREENROOM_MONGODB_URL: undefined, GREENROOM_NATS_URL: undefined };

const port = await freePort(7400);
const [agentUrl, greeting] = await Promise.all([
  startAgent(AGENT_PORT),
  startServer([process.execPath, CLI, 'serve', '--port', port], /Sign in: \S+\n/, local),
]);

// A command finds the server of its data folder by itself.
const selection = hasModel ? [] : selecting(SCRIPTED);
await exitCodeOf(start([process.execPath, CLI, 'run', SUITE, ...selection], { ...local, SUPPORT_URL: agentUrl }));

if (!hasModel) {
  console.log(`
Not run, because they need a model as customer and judge: ${MODEL_DRIVEN.join(', ')}.
To run them too, name any OpenAI-compatible model:
  GREENROOM_MODEL=gpt-4.1-mini OPENAI_API_KEY=... npm start
  GREENROOM_MODEL=qwen3 OPENAI_BASE_URL=http://127.0.0.1:11434/v1 npm start`);
}

const address = agentUrl.includes(`:${AGENT_PORT}/`) ? '' : `SUPPORT_URL=${agentUrl} `;
console.log(`
To see a regression caught, in another terminal:
  ${address}SUPPORT_VERSION=support-regressed npx greenroom run ${relative('.', SUITE)} ${selecting(['refund', 'wrong-email', 'too-late']).join(' ')}

${greeting.replace('/#key=', '/latest#key=')}Press Ctrl-C to stop.`);
