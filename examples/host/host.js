// A platform's back end in miniature. It gives one of its customers a tenant, tests that customer's agent,
// and shows the result in a page of its own. It needs GREENROOM_URL and GREENROOM_ADMIN_KEY.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json, text } from 'node:stream/consumers';
import { Webhook } from 'standardwebhooks';
import { body, greenroom, runEvents } from '@greenroom/sdk';

const { GREENROOM_URL: url = 'http://127.0.0.1:7400', GREENROOM_ADMIN_KEY: operatorKey = '' } = process.env;

const server = createServer().listen(0, '127.0.0.1');
await once(server, 'listening');
const origin = `http://127.0.0.1:${/** @type {import('node:net').AddressInfo} */ (server.address()).port}`;

// Once for each customer. A real platform stores the key and the webhook's secret.
const tenant = await body(greenroom({ url, key: operatorKey }).POST('/v1/tenants', { body: { name: 'Acme Shoes' } }));
const client = greenroom({ url, key: tenant.apiKey });
await client.PATCH('/v1/tenant', { body: { allowedOrigins: [origin], theme: { accent: '#c2255c' } } });
const { secret } = await body(client.POST('/v1/webhooks', { body: { url: `${origin}/webhook` } }));
console.log(`Made tenant ${tenant.id}`);

const suite = await body(
  client.PUT('/v1/suites', {
    body: {
      name: 'Opening hours',
      agent: { name: 'acme-support', type: 'http', url: `${origin}/agent`, toolsMocked: true },
      scenarios: [
        { name: 'Weekdays', script: ['When are you open?'], criteria: [{ says: '9 to 5' }] },
        { name: 'Sundays', script: ['Are you open on Sunday?'], criteria: [{ says: 'closed' }] },
      ],
    },
  }),
);

/** @type {Record<string, (request: import('node:http').IncomingMessage) => Promise<string>>} */
const routes = {
  // The customer's agent.
  async 'POST /agent'(request) {
    const { message } = /** @type {{ message: string }} */ (await json(request));
    return JSON.stringify({ messages: [{ text: /sunday/i.test(message) ? 'We are closed then.' : 'From 9 to 5.' }] });
  },

  async 'POST /webhook'(request) {
    const headers = /** @type {Record<string, string>} */ (request.headers);
    const verified = new Webhook(secret).verify(await text(request), headers);
    const { type, data } = /** @type {import('@greenroom/sdk').Schemas['WebhookMessage']} */ (verified);
    console.log(`Webhook ${type}: ${data.outcome} at commit ${data.labels.commit}`);
    return '';
  },

  // A real platform first checks who is signed in, and names that person.
  async 'GET /'() {
    const embed = await body(client.POST('/v1/embed-tokens', { body: { suiteId: suite.id, user: 'user-42' } }));
    return `<!doctype html><title>Acme</title><h1>Your agent's tests</h1>
      <iframe title="Tests" src="${embed.url}" style="width: 100%; height: 80vh; border: 0"></iframe>`;
  },
};

server.on('request', (request, response) => {
  const route = routes[`${request.method} ${request.url}`];
  if (!route) return void response.writeHead(404).end();
  const type = request.method === 'GET' ? 'text/html' : 'application/json';
  route(request).then(
    (answer) => response.writeHead(200, { 'content-type': type }).end(answer),
    () => response.writeHead(400).end(),
  );
});

const run = await body(
  client.POST('/v1/suites/{suiteId}/runs', {
    params: { path: { suiteId: suite.id }, header: { 'Idempotency-Key': 'commit-abc123' } },
    body: { labels: { commit: 'abc123' } },
  }),
);
for await (const event of runEvents(client, run.id)) console.log(`Event ${event.version}: ${event.type}`);
console.log(`Open ${origin}`);
