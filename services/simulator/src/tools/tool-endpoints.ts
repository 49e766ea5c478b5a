import { Injectable } from '@nestjs/common';
import { Bus } from '@greenroom/backend';
import { TOOL_ENDPOINT, ToolTokens, type ToolEndpoint } from '@greenroom/connectors';
import { FaultError, type Stream, type ToolEndpointRequest } from '@greenroom/contracts';
import { Redactor } from '@greenroom/models';
import { Secrets } from '@greenroom/secrets';
import { Settings } from '@greenroom/settings';
import type { Stage } from '../conversation/stage.ts';
import { ToolDesk } from './tool-desk.ts';

const NO_ADDRESS = 'Set GREENROOM_PUBLIC_URL for the simulator: it is where the agent sends its tool calls.';

function answer(desk: ToolDesk, request: ToolEndpointRequest): Promise<unknown> {
  if (request.kind === 'call') return desk.call(request.input);
  if (request.kind === 'refused') return desk.refused(request.input);
  return request.kind === 'report' ? desk.report(request.input) : desk.list();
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
  async during<T>(stream: Stream, stage: Stage, work: (tools: ToolEndpoint) => Promise<T>): Promise<T> {
    const address = this.settings.GREENROOM_PUBLIC_URL;
    if (!address) throw new FaultError({ source: 'greenroom', kind: 'rejected', message: NO_ADDRESS, stopsRun: true });
    const base = `${address.replace(/\/$/, '')}/${TOOL_ENDPOINT}`;
    const token = this.tokens.for(stream);
    const desk = new ToolDesk(stage, [stage.connector.redactor, new Redactor([token])]);
    const stop = await this.bus.answer(this.tokens.subjectOf(token)!, (request) =>
      answer(desk, request as ToolEndpointRequest),
    );
    let result: T;
    try {
      result = await work({ url: `${base}/tools`, token, mcpUrl: `${base}/mcp`, reportUrl: `${base}/reports` });
    } finally {
      await Promise.all([desk.close(), stop()]);
    }
    // The agent may have answered in spite of a tool call that could not be.
    stage.interruption.signal.throwIfAborted();
    return result;
  }
}
