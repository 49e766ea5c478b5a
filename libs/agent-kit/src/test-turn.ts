import { types } from 'node:util';
import { KitError, ToolError } from './errors.ts';

const ENDPOINT = '/v1/tool-endpoint';
const TOOL_FAILED = 422;
const LONGEST_VALUE = 500_000;

/** A key that no JSON request can hold. It is registered, since a process may load both builds of the kit. */
const OWN_ADDRESS = Symbol.for('greenroom.ownAddress');

/** Marks `tools` as coming from a Greenroom that this process started, which a kit trusts whatever its `url`. */
export const withOwnAddress = (tools: { url: string }): object => ({
  ...tools,
  [OWN_ADDRESS]: tools.url.slice(0, tools.url.lastIndexOf(ENDPOINT)),
});

/** A replacer for `JSON.stringify`, which would write most of these as `{}`. A check would take that for the real value. */
export function asJson(key: string, value: unknown): unknown {
  if (types.isPromise(value)) throw new TypeError(`\`${key}\` holds a promise. Await it first.`);
  if (types.isMap(value)) return Object.fromEntries(value as Map<string, unknown>);
  if (types.isSet(value)) return [...value];
  if (types.isNativeError(value)) return value.message || value.name;
  return typeof value === 'bigint' ? String(value) : value;
}

/** A value as it is now, since a tool may change it. One that is no JSON, or too long, is left out and so is unknown. */
function copyOf(value: unknown): unknown {
  try {
    const text = JSON.stringify(value, asJson);
    return text.length > LONGEST_VALUE ? undefined : JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** One turn of a test, and its line to Greenroom. */
export class TestTurn {
  /** Kept because frameworks show a tool's exception to the model and go on, which would hide the lost call. */
  failure?: KitError;
  private readonly endpoint: string;
  private readonly token: string;
  private readonly underWay = new Set<Promise<unknown>>();
  /** Calls that Greenroom has not been told the number of. */
  private uncounted = 0;
  private hasEnded = false;

  constructor(address: string | undefined, tools: unknown) {
    const { url, token } = tools as { url?: unknown; token?: unknown };
    address = (tools as { [OWN_ADDRESS]?: string })[OWN_ADDRESS] ?? address;
    if (!address) throw new KitError('This is a test, but the kit was given no Greenroom address.');
    this.endpoint = address.replace(/\/+$/, '') + ENDPOINT;
    if (typeof url !== 'string' || typeof token !== 'string' || !/^[!-~]+$/.test(token)) {
      throw new KitError("The request's `tools` must hold a url and a token.");
    }
    if (url !== `${this.endpoint}/tools`) {
      throw new KitError(`The request names another Greenroom than the kit's own, which is ${address}.`);
    }
    this.token = token;
  }

  call(name: string, input: unknown): Promise<unknown> {
    this.uncounted++;
    return this.track(this.post(`tools/${encodeURIComponent(name)}`, input ?? {}));
  }

  /**
   * Runs the real tool, and reports the call. If that report is lost, the turn fails at its end but the tool's caller
   * still gets the result: an error would invite a second real call.
   */
  record(name: string, given: unknown, real: () => unknown): Promise<unknown> {
    const input = copyOf(given ?? {});
    const report = (result: object) =>
      this.post('reports', { toolCalls: [{ name, input, ...result }] }).catch((failure: KitError) =>
        this.lose(failure),
      );
    const run = async () => {
      try {
        const output = await real();
        await report({ output: copyOf(output ?? null) });
        return output;
      } catch (error) {
        await report({ error: (error instanceof Error && error.message) || String(error) || 'Error' });
        throw error;
      }
    };
    return this.track(run());
  }

  async report(report: object): Promise<void> {
    await this.track(
      this.post('reports', report).catch((failure: KitError) => {
        this.lose(failure);
        throw failure;
      }),
    );
  }

  /** Counts a step that Greenroom did not get, so that the count differs from its record. */
  lose(failure: KitError): void {
    this.uncounted++;
    this.failure ??= failure;
  }

  /** Waits for the calls that the agent did not wait for, so that they are recorded in this turn. */
  async callsFinished(): Promise<void> {
    while (this.underWay.size) await Promise.allSettled(this.underWay);
  }

  /** Tells Greenroom how many calls were sent, so that it notices a lost one whatever the agent does with the error. */
  async end(): Promise<void> {
    const endpointCalls = this.uncounted;
    this.uncounted = 0;
    this.hasEnded = true;
    // The error is kept in `failure`, and must not replace one of the agent's own.
    await this.post('reports', { endpointCalls }).catch(() => {});
  }

  private track(request: Promise<unknown>): Promise<unknown> {
    const answer = request.finally(async () => {
      this.underWay.delete(answer);
      // Work that outlives its turn is counted as it goes, but a count must not overtake a call.
      if (this.hasEnded && this.uncounted && !this.underWay.size) await this.end();
    });
    this.underWay.add(answer);
    return answer;
  }

  /** Never retried: a second call would take the next response of a sequence. */
  private async post(path: string, body: unknown): Promise<unknown> {
    try {
      const response = await fetch(`${this.endpoint}/${path}`, {
        method: 'POST',
        headers: { authorization: `Bearer ${this.token}`, 'content-type': 'application/json' },
        body: JSON.stringify(body),
        redirect: 'manual',
      });
      const text = await response.text();
      const isJson = response.headers.get('content-type')?.startsWith('application/json');
      if (response.ok) return isJson ? (JSON.parse(text) as unknown) : text;
      if (response.status === TOOL_FAILED && isJson) throw new ToolError((JSON.parse(text) as { error: string }).error);
      throw new Error(`HTTP ${response.status} ${text.slice(0, 300)}`);
    } catch (cause) {
      if (cause instanceof ToolError) throw cause;
      const failure = new KitError(`The call to ${this.endpoint}/${path} failed: ${String(cause)}`, { cause });
      this.failure ??= failure;
      throw failure;
    }
  }
}
