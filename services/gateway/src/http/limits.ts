import { applyDecorators } from '@nestjs/common';
import { ApiExtension } from '@nestjs/swagger';
import { Rules } from './route-rules.ts';

export const MIB = 2 ** 20;
export const MAX_BODY_BYTES = 1 * MIB;
const MAX_LARGE_BODY_BYTES = 128 * MIB;
export const MAX_PARAMETER_LENGTH = 1024;
/** How long a client may take to send a request. */
export const REQUEST_TIMEOUT_MS = 300_000;
export const MAX_NESTING = 64;
/** A parsed value can take twenty times the memory of its text, so bytes alone do not bound a body's cost. */
export const MAX_VALUES = 5_000_000;

/** For a route that takes whole suites, transcripts or exports. */
export const LargeBody = (maxBodyBytes = MAX_LARGE_BODY_BYTES) =>
  applyDecorators(Rules({ maxBodyBytes }), ApiExtension('x-max-body-bytes', maxBodyBytes));

/** For a route that stays open. It counts against the tenant's streams, and is cut when its key or token ends. */
export const EventStream = () => Rules({ isEventStream: true });
