import type { CookieJar } from 'tough-cookie';
import { decrypt, encrypt } from '@greenroom/secrets';
import type { Exchange } from '../connector.ts';
import { savedValue } from './history.ts';

/** One conversation's cookies. They may sign the customer in, so the log holds them only encrypted. */
export class Cookies {
  /** To be kept as `cookies` in the reply, when the agent has set any. */
  changed?: string;
  private jar?: CookieJar;
  private readonly kept: unknown;

  constructor(
    private readonly key: Buffer,
    private readonly exchange: Exchange,
  ) {
    this.kept = savedValue(exchange.history, 'cookies');
  }

  async header(url: URL): Promise<string> {
    return this.kept || this.jar ? (await this.open()).getCookieString(url.href) : '';
  }

  async take(url: URL, setCookie: string | string[] | undefined): Promise<void> {
    if (!setCookie) return;
    const jar = await this.open();
    for (const cookie of [setCookie].flat()) await jar.setCookie(cookie, url.href, { ignoreError: true });
    this.changed = encrypt(this.key, JSON.stringify(jar), this.exchange.sessionId);
  }

  private async open(): Promise<CookieJar> {
    const { CookieJar } = await import('tough-cookie');
    const { kept, key, exchange } = this;
    return (this.jar ??=
      typeof kept === 'string' ? CookieJar.fromJSON(decrypt(key, kept, exchange.sessionId)) : new CookieJar());
  }
}
