import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { AGENT_PROMPT, brief, CRITERIA, TURNS } from '../conversation.ts';
import { BENCH } from '../timed.ts';
import { jobEnvironment, readJson, writeJson, type Runner } from './runner.ts';

const inPeers = (path: string) => join(BENCH, 'peers', path);

const scenario: Runner = {
  name: '@langwatch/scenario',
  prepare(job) {
    // Without an API key it reports no events. This file turns off its export of traces, and its browser.
    const config = { headless: true, observability: { langwatch: 'disabled' } };
    writeFileSync(join(job.folder, 'scenario.config.mjs'), `export default ${JSON.stringify(config)};\n`);
    return {
      args: [inPeers('node_modules/vitest/vitest.mjs'), 'run', '--config', inPeers('vitest.config.ts')],
      env: {
        ...jobEnvironment(job),
        LANGWATCH_ENDPOINT: job.url,
        SCENARIO_HEADLESS: 'true',
        SCENARIO_DISABLE_SIMULATION_REPORT_INFO: '1',
        OTEL_SDK_DISABLED: 'true',
        OTEL_METRICS_EXPORTER: 'none',
        OTEL_LOGS_EXPORTER: 'none',
        LOG_LEVEL: 'error',
      },
    };
  },
  passed: (folder) => (readJson(folder, 'vitest.json') as { numPassedTests: number }).numPassedTests,
};

const promptfoo: Runner = {
  name: 'promptfoo',
  prepare({ url, folder, count, concurrency }) {
    const model = (role: string) => ({
      id: `openai:chat:${role}`,
      config: { apiBaseUrl: `${url}/${role}/v1`, apiKey: 'mock' },
    });
    writeJson(folder, 'promptfooconfig.json', {
      prompts: [AGENT_PROMPT],
      providers: [model('agent')],
      defaultTest: {
        provider: { id: 'promptfoo:simulated-user', config: { maxTurns: TURNS } },
        options: { provider: model('judge') },
        assert: CRITERIA.map((value) => ({ type: 'llm-rubric', value })),
      },
      tests: Array.from({ length: count }, (_, index) => ({ vars: { instructions: brief(index) } })),
    });
    const offline = {
      PROMPTFOO_CONFIG_DIR: join(folder, 'promptfoo'),
      PROMPTFOO_DISABLE_TELEMETRY: '1',
      PROMPTFOO_DISABLE_UPDATE: '1',
      PROMPTFOO_DISABLE_SHARING: '1',
      PROMPTFOO_DISABLE_REDTEAM_REMOTE_GENERATION: '1',
      // Its simulated user speaks only to promptfoo's own service, so the stand-in takes that one's place.
      PROMPTFOO_REMOTE_GENERATION_URL: `${url}/customer/task`,
      PROMPTFOO_REMOTE_API_BASE_URL: url,
      PROMPTFOO_CLOUD_API_URL: url,
      OPENAI_BASE_URL: `${url}/judge/v1`,
      // Without a key, each grading looks for other vendors' credentials.
      OPENAI_API_KEY: 'mock',
    };
    const tunedForSpeed = {
      LOG_LEVEL: 'error',
      PROMPTFOO_DISABLE_DEBUG_LOG: '1',
      PROMPTFOO_DISABLE_ADAPTIVE_SCHEDULER: '1',
      PROMPTFOO_ASSERTIONS_MAX_CONCURRENCY: String(CRITERIA.length),
      PROMPTFOO_FETCH_CONNECTIONS: String(concurrency * CRITERIA.length),
    };
    const cli = inPeers('node_modules/promptfoo/dist/src/entrypoint.js');
    const flags = ['--no-cache', '--no-table', '--no-progress-bar', '--no-share'];
    return {
      args: [cli, 'eval', '-c', 'promptfooconfig.json', '-j', String(concurrency), ...flags],
      env: { ...offline, ...tunedForSpeed },
    };
  },
  passed(folder) {
    using database = new DatabaseSync(join(folder, 'promptfoo', 'promptfoo.db'));
    return Number(database.prepare('SELECT count(*) AS passed FROM eval_results WHERE success').get()?.passed);
  },
};

/** Empty unless they have been installed. */
export const PEERS: readonly Runner[] = existsSync(inPeers('node_modules')) ? [scenario, promptfoo] : [];
