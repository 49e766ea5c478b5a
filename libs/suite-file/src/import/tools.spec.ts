import { dirname, join } from 'node:path';
import { describe, expect, it } from '@jest/globals';
import { useImports } from './imported.fixture.ts';

const { write, imported, importedFrom } = useImports();

const schema = { type: 'object', properties: { id: { type: 'string' } } };
const named = { name: 'get', description: 'Gets' };
const mcp = { ...named, inputSchema: schema };

it.each<[string, object | string]>([
  ['Chat Completions tools', [{ type: 'function', function: { ...named, parameters: schema } }]],
  ['Responses tools', [{ type: 'function', ...named, parameters: schema, strict: true }, { type: 'web_search' }]],
  ['`functions`', { functions: [{ type: 'function', function: { ...named, parameters: schema } }] }],
  ["Anthropic's tools", { tools: [{ ...named, input_schema: schema }] }],
  ['MCP tools', [mcp]],
  ['one MCP tool', { ...mcp, annotations: { readOnlyHint: true }, outputSchema: { type: 'object' } }],
  ["an MCP server's answer", { jsonrpc: '2.0', id: 1, result: { tools: [mcp] } }],
  ['one tool a line', `${JSON.stringify(mcp)}\n${JSON.stringify(mcp)}`],
])('reads %s, as the file to import and as its tools', async (_, content) => {
  const tools = [{ ...named, parameters: schema }];
  expect(await imported('get.snap', content)).toMatchObject({ agent: { tools }, scenarios: [] });
  const options = { tools: [write('tools.json', content)] };
  expect((await imported('a.csv', 'name,objective\nA,B', options)).agent.tools).toEqual(tools);
});

it('reads the files that a pattern names, and refuses a schema under an unknown key', async () => {
  const folder = dirname(write('b.tool', { ...mcp, name: 'b' }));
  write('a.tool', mcp);
  expect((await importedFrom([join(folder, '*.tool')])).agent.tools?.map(({ name }) => name)).toEqual(['get', 'b']);
  await expect(imported('t.json', { tools: [{ name: 'get', args: schema }] })).rejects.toThrow('`args` holds a schema');
});

describe('an OpenAPI document', () => {
  const ref = (name: string) => ({ $ref: `#/components/schemas/${name}` });
  const posting = (body: object, schemas: object = {}) => ({
    openapi: '3.0.3',
    paths: { '/orders': { post: { requestBody: { content: { 'application/json': { schema: body } } } } } },
    components: { schemas },
  });

  it('gives a tool for each operation, with parameters and body as its inputs', async () => {
    write(
      'shared.yaml',
      'Limit: { name: limit, in: query, schema: { type: integer, minimum: 0, exclusiveMinimum: true } }',
    );
    const id = { name: 'id', in: 'path', description: 'Its id', schema: { type: 'string' } };
    const Order = {
      type: 'object',
      required: ['made', 'note'],
      properties: {
        made: { type: 'string', readOnly: true },
        note: { type: 'string', nullable: true, example: 'x' },
        parent: ref('Order'),
      },
    };
    const { agent, notes } = await imported('api.json', {
      openapi: '3.0.3',
      paths: {
        '/orders/{id}': {
          parameters: [id, { name: 'X-Key', in: 'header' }],
          get: { summary: 'Finds', parameters: [{ $ref: 'shared.yaml#/Limit' }] },
          put: {
            operationId: 'orders.update',
            requestBody: { content: { 'application/json': { schema: ref('Order') } } },
          },
        },
      },
      components: { schemas: { Order } },
    });
    const properties = { id: { type: 'string', description: 'Its id' } };
    expect(agent.tools).toEqual([
      {
        name: 'get_orders_id',
        description: 'Finds',
        parameters: {
          type: 'object',
          properties: { ...properties, limit: { type: 'integer', exclusiveMinimum: 0 } },
          required: ['id'],
        },
      },
      {
        name: 'orders_update',
        parameters: {
          type: 'object',
          properties: { ...properties, note: { type: ['string', 'null'] }, parent: { type: 'object' } },
          required: ['id', 'note'],
        },
      },
    ]);
    expect(notes).toMatch(/Headers and cookies[^]*holds itself/);
  });

  it('is read in version 2', async () => {
    const parameters = [
      { name: 'tags', in: 'query', type: 'array', items: { type: 'string' }, required: true },
      { name: 'list', in: 'body', required: true, schema: { type: 'array', items: {} } },
    ];
    const { agent } = await imported('api.json', { swagger: '2.0', paths: { '/a': { post: { parameters } } } });
    expect(agent.tools![0]!.parameters).toEqual({
      type: 'object',
      properties: { tags: { type: 'array', items: { type: 'string' } }, body: { type: 'array', items: {} } },
      required: ['tags', 'body'],
    });
  });

  it('stays small when its references multiply', async () => {
    const levels = Array.from({ length: 30 }, (_, n) => [
      n,
      { anyOf: Array.from({ length: 9 }, () => ref(`${n + 1}`)) },
    ]);
    const { agent } = await imported('api.json', posting(ref('0'), { ...Object.fromEntries(levels), 30: {} }));
    expect(JSON.stringify(agent.tools).length).toBeLessThan(20_000);
  });

  it.each([
    [ref('Gone'), 'names nothing'],
    [ref('Loop'), 'leads back to itself'],
    [{ $ref: 'https://schemas.invalid/order.json' }, 'Greenroom fetches none'],
  ])('is refused for the reference %j', (body, message) =>
    expect(imported('api.json', posting(body, { Loop: ref('Loop') }))).rejects.toThrow(message),
  );
});
