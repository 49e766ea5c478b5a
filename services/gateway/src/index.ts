export type { GatewayOptions } from './gateway-options.ts';
export * from './start-gateway.ts';
