import { FaultError, type FaultKind } from '@greenroom/contracts';

export const agentFault = (kind: FaultKind, message: string): FaultError =>
  new FaultError({ source: 'agent', kind, message });
