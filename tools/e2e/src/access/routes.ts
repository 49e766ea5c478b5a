// Reads the routes from the OpenAPI document, and makes up a request for each.

interface Schema {
  $ref?: string;
  allOf?: Schema[];
  type?: string;
  enum?: string[];
  minimum?: number;
  items?: Schema;
  required?: string[];
  properties?: Record<string, Schema>;
}

interface Operation {
  'x-access'?: string;
  parameters?: { name?: string; in?: string; required?: boolean; schema: Schema }[];
  requestBody?: { content: Record<string, { schema: Schema }> };
}

interface Description {
  paths: Record<string, Record<string, Operation>>;
  components: { schemas: Record<string, Schema> };
}

export interface Route {
  /** Such as `GET /v1/runs/{runId}`. */
  name: string;
  method: string;
  access?: string;
  parameters: string[];
  /** Sends a request that is valid but for its key and ids. */
  call(key: string | undefined, ids: Record<string, string>, body?: string): Promise<{ status: number; text: string }>;
}

/** For fields whose rules go beyond their schema, by name. */
const SAMPLES: Record<string, unknown> = {
  url: 'http://127.0.0.1:1/unused',
  agent: { name: 'sample', type: 'openai-chat', baseUrl: 'http://127.0.0.1:1/unused', model: 'sample' },
  criterion: { text: 'The agent helps' },
  scenario: { name: 'Sample', script: ['Hi'], criteria: [{ says: 'hello' }] },
  response: { returns: 'ok' },
};

/** Optional fields, of which a request needs one or another. */
const NEEDED = ['pointId'];

export async function routesOf(url: string): Promise<Route[]> {
  const { paths, components } = (await (await fetch(`${url}/openapi.json`)).json()) as Description;

  function sample(schema: Schema, name = ''): unknown {
    if (name in SAMPLES) return SAMPLES[name];
    const referred = schema.allOf?.[0] ?? components.schemas[schema.$ref?.split('/').at(-1) ?? ''];
    if (referred) return sample(referred);
    if (schema.items) return [sample(schema.items)];
    if (schema.type === 'string') return schema.enum?.[0] ?? 'sample';
    if (schema.type === 'boolean') return false;
    if (schema.type === 'integer' || schema.type === 'number') return schema.minimum ?? 1;
    const keys = [...(schema.required ?? []), ...NEEDED.filter((key) => schema.properties?.[key])];
    return Object.fromEntries(keys.map((key) => [key, sample(schema.properties?.[key] ?? {}, key)]));
  }

  return Object.entries(paths).flatMap(([path, operations]) =>
    Object.entries(operations).map(([verb, { parameters = [], requestBody, 'x-access': access }]): Route => {
      const method = verb.toUpperCase();
      const schema = Object.values(requestBody?.content ?? {})[0]?.schema;
      const query = parameters
        .filter((parameter) => parameter.in === 'query' && parameter.required)
        .map((parameter) => `${parameter.name}=${String(sample(parameter.schema))}`);
      return {
        name: `${method} ${path}`,
        method,
        access,
        parameters: Array.from(path.matchAll(/{(\w+)}/g), ([, name]) => name!),
        async call(key, ids, body = schema && JSON.stringify(sample(schema))) {
          const filled = path.replace(/{(\w+)}/g, (_, name: string) => encodeURIComponent(ids[name] ?? '1'));
          const response = await fetch(`${url}${filled}?${query.join('&')}`, {
            method,
            headers: {
              ...(key && { authorization: `Bearer ${key}` }),
              ...(body && { 'content-type': 'application/json' }),
            },
            body: method === 'GET' ? undefined : body,
          });
          return { status: response.status, text: await response.text() };
        },
      };
    }),
  );
}
