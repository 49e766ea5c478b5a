/** The tenant that the operator's key and the local CLI act in. */
export const OPERATOR_TENANT = 'operator';

/** The tenant, actor and cause of a request. */
export interface Cause {
  actor: string;
  causation: string;
  trace?: string;
}

export interface Caller extends Cause {
  tenant: string;
}

/** The subject of a request between services, typed with what it takes and gives. */
export type Request<Input, Output> = string & { readonly types?: { input: Input; output: Output } };

export const request = <Input, Output>(subject: string): Request<Input, Output> => subject;

/** What the handler of a request is given. */
export type Asked<R extends Request<unknown, unknown>> = { caller: Caller; input: NonNullable<R['types']>['input'] };
export type Answer<R extends Request<unknown, unknown>> = Promise<NonNullable<R['types']>['output']>;
