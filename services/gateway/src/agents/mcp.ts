import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { WebStandardStreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js';
import { ErrorCode, ListToolsRequestSchema, McpError } from '@modelcontextprotocol/sdk/types.js';
import type { FastifyRequest } from 'fastify';
import { asText, isObject } from '@greenroom/json';
import { toolRequest, type ToolRelay } from './tool-relay.ts';

const CALL = 'tools/call';
const MALFORMED = 'It is not a `tools/call` as MCP defines it: check its JSON-RPC fields and its headers.';

/** A message may be a tool call unless it names another method or is a response. */
const mayBeCall = (message: unknown): boolean =>
  !isObject(message) ||
  (typeof message.method === 'string' ? message.method === CALL : !('result' in message || 'error' in message));

/** The call in a message, if it names a tool. */
function callIn(message: unknown) {
  const params = isObject(message) && isObject(message.params) ? message.params : {};
  return typeof params.name === 'string' ? toolRequest(params.name, JSON.stringify(params.arguments ?? {})) : undefined;
}

/** Answers one request of MCP's Streamable HTTP. The token names the conversation, so there is no MCP session. */
export async function answerMcp(relay: ToolRelay, incoming: FastifyRequest): Promise<Response> {
  const { headers, body } = incoming;
  const desk = relay.for(incoming);
  // A dead token gets 401 whatever the request is, but only once its calls have been passed on to be recorded.
  const listed = desk.list(null);
  const tools = await listed.catch(() => []);
  const server = new Server({ name: 'greenroom', version: '1' }, { capabilities: { tools: {} } });
  server.setRequestHandler(ListToolsRequestSchema, () => ({
    tools: tools.map(({ parameters, ...tool }) => ({
      ...tool,
      inputSchema: { ...parameters, type: 'object' as const },
    })),
  }));
  const unrecorded = [body].flat().filter(mayBeCall);
  // The SDK's own handler would turn away a call with broken arguments, which must be recorded too.
  server.fallbackRequestHandler = async ({ id, method, params }) => {
    if (method !== CALL) throw new McpError(ErrorCode.MethodNotFound, 'Method not found');
    const call = callIn({ params });
    if (!call) throw new McpError(ErrorCode.InvalidParams, 'The call names no tool.');
    const place = unrecorded.findIndex((message) => isObject(message) && message.id === id);
    if (place >= 0) unrecorded.splice(place, 1);
    const { output = null, error } = await desk.call(call);
    return {
      content: [{ type: 'text', text: error ?? asText(output) }],
      structuredContent: isObject(output) ? output : undefined,
      isError: error !== undefined,
    };
  };

  const transport = new WebStandardStreamableHTTPServerTransport({ enableJsonResponse: true });
  await server.connect(transport);
  try {
    // The MCP transport ignores the URL, so any will do.
    const request = new Request('http://gateway/', { method: 'POST', headers: headers as Record<string, string> });
    const response = await transport.handleRequest(request, { parsedBody: body ?? null });
    const calls = unrecorded.flatMap((message) => callIn(message) ?? []);
    if (unrecorded.length) await relay.noteRefusal(incoming, MALFORMED, calls);
    await listed;
    return response;
  } finally {
    await server.close();
  }
}
