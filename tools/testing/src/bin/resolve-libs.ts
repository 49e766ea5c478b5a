// Jest maps `@greenroom/*` to source for tests, but a worker thread that a test starts runs outside Jest.
import { registerHooks } from 'node:module';
import { isMainThread } from 'node:worker_threads';

const LIBS = new URL('../../../../libs/', import.meta.url);

if (!isMainThread) {
  registerHooks({
    resolve: (specifier, context, next) =>
      next(specifier.replace(/^@greenroom\/(.*)/, `${LIBS.href}$1/src/index.ts`), context),
  });
}
