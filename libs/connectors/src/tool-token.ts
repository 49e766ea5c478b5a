import { createHmac, timingSafeEqual } from 'node:crypto';
import type { Stream } from '@greenroom/contracts';
import type { Secrets } from '@greenroom/secrets';

export const TOOL_ENDPOINT = 'v1/tool-endpoint';

/**
 * A conversation's token for the tool endpoint. It is derived from the stream's name, so it stays valid when another
 * worker takes over. It names a bus subject that only the worker with the conversation answers.
 */
export class ToolTokens {
  private readonly key: Buffer;

  constructor(secrets: Secrets) {
    this.key = secrets.keyFor('tool tokens');
  }

  for({ tenant, stream }: Stream): string {
    return this.signed(this.mac(JSON.stringify([tenant, stream])));
  }

  /** The subject on which the token's calls are answered. Nothing, when the token is not one of ours. */
  subjectOf(token: string): string | undefined {
    const id = /^grt_([\da-f]{32})[\da-f]{32}$/.exec(token)?.[1];
    return id && timingSafeEqual(Buffer.from(token), Buffer.from(this.signed(id)))
      ? `simulator.tools.${id}`
      : undefined;
  }

  private signed(id: string): string {
    return `grt_${id}${this.mac(id)}`;
  }

  private mac(text: string): string {
    return createHmac('sha256', this.key).update(text).digest('hex').slice(0, 32);
  }
}
