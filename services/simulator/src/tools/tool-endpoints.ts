import { Injectable } from '@nestjs/common';
import { Bus } from '@greenroom/backend';
import { TOOL_ENDPOINT, ToolTokens, type ToolEndpoint } from '@greenroom/connectors';
import { FaultError, type Stream, type ToolEndpointRequest } from '@greenroom/contracts';
import { Secrets } from '@greenroom/secrets';
import { Settings } from '@greenroom/settings';
import type { Simulation } from '../conversation/simulation.ts';
import { ToolHandler } from './tool-handler.ts';

const NO_ADDRESS = 'Set GREENROOM_PUBLIC_URL for the simulator: it is where the agent sends its tool calls.';

function answer(handler: ToolHandler, request: ToolEndpointRequest): Promise<unknown> {
  if (request.kind === 'call') return handler.call(request.input);
  if (request.kind === 'refused') return handler.refused(request.input);
  return request.kind === 'report' ? handler.report(request.input) : handler.list();
}

@Injectable()
export class ToolEndpoints {
  private readonly tokens: ToolTokens;

  constructor(
    private readonly bus: Bus,
    private readonly settings: Settings,
    secrets: Secrets,
  ) {
    this.tokens = new ToolTokens(secrets);
  }

  /** Does the work with the conversation's tool endpoint open. */
  async during<T>(stream: Stream, simulation: Simulation, work: (tools: ToolEndpoint) => Promise<T>): Promise<T> {
    const address = this.settings.GREENROOM_PUBLIC_URL;
    if (!address) throw new FaultError({ source: 'greenroom', kind: 'rejected', message: NO_ADDRESS, stopsRun: true });
    const base = `${address.replace(/\/$/, '')}/${TOOL_ENDPOINT}`;
    const token = this.tokens.for(stream);
    const handler = new ToolHandler(simulation);
    const stop = await this.bus.answer(this.tokens.holderOf(token)!.subject, (request) =>
      answer(handler, request as ToolEndpointRequest),
    );
    let result: T;
    try {
      result = await work({ url: `${base}/tools`, token, mcpUrl: `${base}/mcp`, reportUrl: `${base}/reports` });
    } finally {
      await Promise.all([handler.close(), stop()]);
    }
    // The agent may have answered in spite of a tool call that could not be.
    simulation.interruption.signal.throwIfAborted();
    return result;
  }
}
