export const GATEWAY_OPTIONS = Symbol('gateway options');

export interface GatewayOptions {
  host: string;
  /** 0 takes any free port. */
  port: number;
  /** An operator's key that lives as long as this process, for the CLI that started it. */
  processKey?: string;
  /** Spans need no key, and count as the operator's. It is for a command's own gateway on loopback. */
  takesKeylessTraces?: boolean;
  /** The folder of the built web workspace. Without it, only the API is served. */
  webRoot?: string;
  /** When given, the operator is made a key if it has none. This is the key's only showing. */
  showOperatorKey?: (key: string) => void;
}
