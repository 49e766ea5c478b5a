import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { afterAll, describe, expect, it } from '@jest/globals';
import { MODES, removeFolder, startForwardProxy, tempFolder, useInstallation, useStandIn } from '@greenroom/testing';
import { saying, scripted, sendJson, suiteOf } from './agents/fixtures/serving.ts';
import { stored } from './stored.ts';

const folder = tempFolder();
const [key, cert] = ['key.pem', 'cert.pem'].map((name) => join(folder, name)) as [string, string];
const certificate = 'req -x509 -newkey rsa:2048 -nodes -subj /CN=agent.test -addext subjectAltName=DNS:agent.test';
execFileSync('openssl', [...certificate.split(' '), '-keyout', key, '-out', cert], { stdio: 'ignore' });

const agent = createServer({ key: readFileSync(key), cert: readFileSync(cert) }, (_, response) =>
  sendJson(response, saying('Hello.')),
);
await once(agent.listen(0, '127.0.0.1'), 'listening');
const host = `agent.test:${(agent.address() as AddressInfo).port}`;
const proxy = await startForwardProxy();
const standIn = useStandIn();

afterAll(async () => {
  agent.close().closeAllConnections();
  await Promise.all([proxy.close(), removeFolder(folder)]);
});

describe.each(MODES)('behind a proxy, %s', (mode) => {
  const env = { HTTPS_PROXY: proxy.url, HTTP_PROXY: proxy.url, NODE_EXTRA_CA_CERTS: cert };
  const greenroom = useInstallation(mode, () => ({ env }));

  it('a run reaches an agent that only the proxy knows, and a judge on loopback', async () => {
    proxy.seen.length = 0;
    const scenario = scripted('greets', ['Hi'], { criteria: [{ says: 'Hello' }, 'The agent helps'] });
    const suite = suiteOf('Shop', { type: 'http', url: `https://${host}/chat`, toolsMocked: false }, scenario);
    expect(await greenroom.run({ ...suite, models: standIn.models })).toMatchObject({ code: 0 });
    expect(proxy.seen).toEqual([`CONNECT ${host}`]);
    expect([...(await stored(greenroom)), greenroom.logs()].join()).not.toContain('of-the-proxy');
  });

  it('the CLI follows a run on a server that only the proxy knows', async () => {
    const { url, key: apiKey } = await greenroom.serve();
    const remote = { GREENROOM_URL: url.replace('127.0.0.1', 'greenroom.test'), GREENROOM_API_KEY: apiKey };
    const file = greenroom.write('remote.json', standIn.suite());
    expect(await greenroom.start(['run', file], remote).exited).toMatchObject({ code: 0 });
    expect(proxy.seen).toContainEqual(expect.stringMatching(/^GET http:\/\/greenroom\.test.*\/events/));
  });
});
