import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { WebStandardStreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js';
import { CallToolRequestSchema, ListToolsRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import type { FastifyRequest } from 'fastify';
import type { ToolEndpointRequests } from '@greenroom/contracts';
import { asText, isObject } from '@greenroom/documents';

/** Answers one request of MCP's Streamable HTTP. The token names the conversation, so there is no MCP session. */
export async function answerMcp(desk: ToolEndpointRequests, { headers, body }: FastifyRequest): Promise<Response> {
  // Asked first, so that a dead token gets 401 whatever the request is.
  const tools = await desk.list(null);
  const server = new Server({ name: 'greenroom', version: '1' }, { capabilities: { tools: {} } });
  server.setRequestHandler(ListToolsRequestSchema, () => ({
    tools: tools.map(({ parameters, ...tool }) => ({
      ...tool,
      inputSchema: { ...parameters, type: 'object' as const },
    })),
  }));
  server.setRequestHandler(CallToolRequestSchema, async ({ params }) => {
    const { output = null, error } = await desk.call({
      name: params.name,
      arguments: JSON.stringify(params.arguments ?? {}),
    });
    return {
      content: [{ type: 'text', text: error ?? asText(output) }],
      structuredContent: isObject(output) ? output : undefined,
      isError: error !== undefined,
    };
  });

  const transport = new WebStandardStreamableHTTPServerTransport({ enableJsonResponse: true });
  await server.connect(transport);
  try {
    // The transport reads nothing of the address.
    const request = new Request('http://gateway/', { method: 'POST', headers: headers as Record<string, string> });
    return await transport.handleRequest(request, { parsedBody: body ?? null });
  } finally {
    await server.close();
  }
}
