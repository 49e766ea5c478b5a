import { createCipheriv, createHmac, timingSafeEqual } from 'node:crypto';
import type { Stream } from '@greenroom/contracts';
import type { Secrets } from '@greenroom/secrets';

/** The endpoint's path, and the role on the bus of the gateways that serve it. */
export const TOOL_ENDPOINT = 'v1/tool-endpoint';

/** The conversation that a token stands for. */
export interface TokenHolder {
  stream: Stream;
  /** Only the worker that is playing the conversation answers on it. */
  subject: string;
}

const TOKEN = /^grt_([\da-f]{32})((?:[\da-f]{2}){1,300})$/;

/**
 * A conversation's token for the tool endpoint: its stream's name, encrypted under its own MAC. So it needs no storage,
 * outlasts the conversation and any restart, and does not tell the agent which attempt it is in.
 */
export class ToolTokens {
  private readonly macKey: Buffer;
  private readonly cipherKey: Buffer;

  constructor(secrets: Secrets) {
    this.macKey = secrets.keyFor('tool tokens');
    this.cipherKey = secrets.keyFor('tool token names');
  }

  for({ tenant, stream }: Stream): string {
    const name = Buffer.from(JSON.stringify([tenant, stream]));
    const mac = this.mac(name);
    return `grt_${mac.toString('hex')}${this.crypt(mac, name).toString('hex')}`;
  }

  /** Nothing, when the token is not one of ours. */
  holderOf(token: string): TokenHolder | undefined {
    const [, id, encrypted] = TOKEN.exec(token) ?? [];
    if (!id || !encrypted) return undefined;
    const mac = Buffer.from(id, 'hex');
    const name = this.crypt(mac, Buffer.from(encrypted, 'hex'));
    if (!timingSafeEqual(mac, this.mac(name))) return undefined;
    const [tenant, stream] = JSON.parse(name.toString()) as [string, string];
    return { stream: { tenant, stream }, subject: `simulator.tools.${id}` };
  }

  /** In counter mode, encrypting and decrypting are the same. */
  private crypt(iv: Buffer, bytes: Buffer): Buffer {
    return createCipheriv('aes-256-ctr', this.cipherKey, iv).update(bytes);
  }

  private mac(name: Buffer): Buffer {
    return createHmac('sha256', this.macKey).update(name).digest().subarray(0, 16);
  }
}
