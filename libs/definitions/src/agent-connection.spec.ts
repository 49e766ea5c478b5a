import { expect, test } from '@jest/globals';
import { validated } from '@greenroom/validation';
import { connectionProblems } from './agent-connection.ts';
import { Agent } from './agent.ts';

const url = 'https://agent.example/chat';

// `validated` accepts them all, as it must for a run that was stored with one.
const problemsOf = (fields: object) =>
  connectionProblems(validated(Agent, { name: 'shop', type: 'http', url, toolsMocked: false, ...fields })).map(
    ({ code, path, message }) => `${code} ${path.join('.')}: ${message}`,
  );

test.each<[object, RegExp]>([
  [{ request: { body: { q: ['{{mesage}}'] } } }, /^unknown_name request.body.q.0: .*Did you mean `message`/],
  [{ url: `${url}/{{session_id}}` }, /^unknown_name url: .*Did you mean `sessionId`/],
  [{ headers: { 'X-Token': '{{tools.tokn}}' } }, /^unknown_name headers.X-Token: .*Did you mean `tools.token`/],
  [{ session: { url, body: '{{contxt}}' } }, /^unknown_name session.body: .*`context`/],
  [{ request: { body: '{{ message | json }}' } }, /^unknown_name/],
  [{ request: { body: '{{message.text}}' } }, /^unknown_name/],
  [{ request: { body: '{{messages[-1].content}}' } }, /^invalid_value request.body: .*one index from 0/],
  [{ request: { body: { q: 'Hello' } } }, /^incomplete request: .*never carries/],
  [{ request: { body: '{{messages[0].content}}' }, session: { url, body: '{{message}}' } }, /never carries/],
  [{ request: { method: 'GET', body: '{{message}}' } }, /a GET has no body/],
  [{ toolsMocked: true, request: { body: ['{{message}}', '{{tools.url}}'] } }, /{{tools.token}}/],
  [{ reports: ['handoffs'], request: { body: '{{message}}' }, reply: { text: 'a' } }, /`reply.handoff`/],
  [{ reports: ['tools'], request: { body: '{{message}}' }, reply: { text: 'a' } }, /`reply.toolCalls`/],
  [{ reply: { text: 'a', toolCalls: { path: 'b', name: '/c' } } }, /^invalid_value reply.toolCalls.name/],
  [{ request: { body: '{{messages}}', history: { user: '{{message}}' } } }, /must hold {{text}}/],
  [{ request: { body: '{{history}}' } }, /never carries/],
  [{ url: 'ws://127.0.0.1/?q={{message}}', request: { body: 'Hello' } }, /never carries/],
  [{ poll: { url: `${url}/{{job.id}}` } }, /^unknown_name poll.url/],
  [{ type: 'ag-ui', headers: { 'X-Session': '{{sessionId}}' } }, /^incompatible headers.X-Session/],
])('refuses %j', (fields, problem) => expect(problemsOf(fields)).toEqual([expect.stringMatching(problem)]));

test.each(['$..h', 'a[?(@.h)]', 'a[0:2]', 'a[0,1]', 'a[-1].h', "$['h']", "[?@.type == 'h']", 'a.0.x-h'])(
  'takes the path %j',
  (handoff) => expect(problemsOf({ reply: { text: 'a', handoff } })).toEqual([]),
);

test.each([
  "a[?@.type = 'h']",
  'a[?size(@) > 1]',
  `a[?${'@.b && '.repeat(100)}@.b]`,
  '/a/h',
  '#/h',
  'a[].h',
  'a | h',
  '{{h}}',
  'h ',
])('refuses the path %j', (handoff) =>
  expect(problemsOf({ reply: { text: 'a', handoff } })).toEqual([
    expect.stringMatching(/^invalid_value reply.handoff: /),
  ]),
);

test.each(['$', '$[*].text', 'a.0.b', '.a.*', 'a[b]', '@type', '$id', 'dc:title', 'a.text/plain', 'Bot reply', 'a-1'])(
  'accepts the path %j',
  (text) => expect(problemsOf({ reply: { text } })).toEqual([]),
);

test.each([
  { url: `${url}?q={{message}}`, request: { method: 'GET' } },
  { request: { body: { history: '{{ messages }}', shop: '{{context.shops[0].id}}' } } },
  { request: {}, headers: { 'X-Message': 'secret:message' } },
])('accepts %j', (fields) => expect(problemsOf(fields)).toEqual([]));
