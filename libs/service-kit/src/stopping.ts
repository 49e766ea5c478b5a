import { setMaxListeners } from 'node:events';

/** Aborts when the service is told to stop. A handler that then rejects has its event delivered again later. */
export class Stopping extends AbortController {
  constructor() {
    super();
    setMaxListeners(0, this.signal);
  }
}
