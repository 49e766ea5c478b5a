export const GATEWAY_OPTIONS = Symbol('gateway options');

export interface GatewayOptions {
  host: string;
  /** 0 takes any free port. */
  port: number;
  /** An operator's key that lives as long as this process, for the CLI that started it. */
  processKey?: string;
}
