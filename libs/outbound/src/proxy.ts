import ipaddr from 'ipaddr.js';
import { Agent, Dispatcher, EnvHttpProxyAgent } from 'undici';
import type { Settings } from '@greenroom/settings';
import { isInAny, type Range } from './address-guard.ts';

export type Proxies = Pick<Settings, 'HTTPS_PROXY' | 'HTTP_PROXY' | 'NO_PROXY'>;

/** On the proxy's machine, these would be the proxy itself. */
const LOCAL_RANGES = ['127.0.0.0/8', '0.0.0.0/32', '::1/128', '::/128'];

/** Sends requests through the proxy. undici reads the names in `NO_PROXY`; this adds loopback and ranges. */
export class ProxyDispatcher extends Dispatcher {
  private readonly direct: Agent;
  private readonly proxied: EnvHttpProxyAgent;
  /** For WebSockets. A proxy that forwards a plain request drops its `Upgrade` header. */
  private readonly tunnelled: EnvHttpProxyAgent;
  private readonly directRanges: Range[];

  constructor(
    { HTTPS_PROXY: httpsProxy = '', HTTP_PROXY: httpProxy = '', NO_PROXY: noProxy = '' }: Proxies,
    options: Agent.Options,
  ) {
    super();
    this.direct = new Agent(options);
    this.proxied = new EnvHttpProxyAgent({ ...options, httpsProxy, httpProxy, noProxy });
    this.tunnelled = new EnvHttpProxyAgent({ ...options, httpsProxy, httpProxy, noProxy, proxyTunnel: true });
    const ranges = noProxy.split(/[\s,]+/).filter((entry) => ipaddr.isValidCIDR(entry));
    this.directRanges = [...LOCAL_RANGES, ...ranges].map((range) => ipaddr.parseCIDR(range));
  }

  override dispatch(options: Dispatcher.DispatchOptions, handler: Dispatcher.DispatchHandler): boolean {
    const proxied = options.upgrade ? this.tunnelled : this.proxied;
    return (this.isDirect(new URL(options.origin!)) ? this.direct : proxied).dispatch(options, handler);
  }

  override async destroy(): Promise<void> {
    await Promise.all([this.direct.destroy(), this.proxied.destroy(), this.tunnelled.destroy()]);
  }

  isDirect({ hostname }: URL): boolean {
    const host = hostname.replace(/^\[|\]$/g, '');
    if (!ipaddr.isValid(host)) return /(^|\.)localhost\.?$/.test(host);
    return isInAny(ipaddr.process(host), this.directRanges);
  }
}
