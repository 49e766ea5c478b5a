import { FaultError } from '@greenroom/contracts';
import type { OAuthClient } from '@greenroom/definitions';
import { retrying, callErrorOfResponse, type Redactor } from '@greenroom/models';
import type { HttpClient } from '@greenroom/outbound';

const RENEW_AT = 0.9;

interface Grant {
  token: string;
  renewAt: number;
}

function grantIn(body: string): Grant | undefined {
  try {
    const { access_token: token, expires_in: seconds } = JSON.parse(body) as Record<string, unknown>;
    const renewAt = Date.now() + (Number(seconds) || Infinity) * 1000 * RENEW_AT;
    return typeof token === 'string' ? { token, renewAt } : undefined;
  } catch {
    return undefined;
  }
}

const refused = (why: string) =>
  new FaultError({ source: 'agent', kind: 'rejected', message: `No OAuth token was granted: ${why}`, stopsRun: true });

/** The client credentials grant of RFC 6749. All conversations share one token. */
export class OAuthTokens {
  private grant?: Grant;
  private asking?: Promise<Grant>;

  constructor(
    private readonly client: OAuthClient,
    private readonly http: HttpClient,
    private readonly redactor: Redactor,
  ) {}

  async current(): Promise<string> {
    if (!this.grant || Date.now() >= this.grant.renewAt) {
      this.asking ??= retrying({ role: 'agent' }, () => this.ask()).finally(() => (this.asking = undefined));
      this.grant = await this.asking;
    }
    return this.grant.token;
  }

  /** The agent refused this token, so it may have been revoked early. */
  discard(token: string): void {
    if (this.grant?.token === token) this.grant = undefined;
  }

  private async ask(): Promise<Grant> {
    const { clientId, clientSecret } = this.client;
    // Every server must accept HTTP Basic, yet some take the credentials only in the body.
    const basic = btoa([clientId, clientSecret].map(encodeURIComponent).join(':'));
    let response = await this.post({}, { authorization: `Basic ${basic}` });
    if (response.status === 400 || response.status === 401) {
      response = await this.post({ client_id: clientId, client_secret: clientSecret });
    }
    if (response.status >= 300) {
      const callError = callErrorOfResponse(response, this.redactor);
      throw response.status >= 500 || response.status === 429 ? callError : refused(callError.message);
    }
    const grant = grantIn(response.text);
    if (!grant) throw refused('the answer has no access_token. Check `oauth.tokenUrl`.');
    this.redactor.learn(grant.token);
    return grant;
  }

  private post(credentials: Record<string, string>, headers: Record<string, string> = {}) {
    const { tokenUrl, scope, audience } = this.client;
    const form = { grant_type: 'client_credentials', ...(scope && { scope }), ...(audience && { audience }) };
    return this.http.request({
      url: new URL(tokenUrl),
      headers: { 'content-type': 'application/x-www-form-urlencoded', accept: 'application/json', ...headers },
      body: String(new URLSearchParams({ ...form, ...credentials })),
      timeoutMs: 20_000,
    });
  }
}
