// @langwatch/scenario 0.5.3 imports three files without their extension, which Node 24 refuses.
import { registerHooks } from 'node:module';

const EXTENSIONLESS = /^@elevenlabs\/elevenlabs-js\/.*\/?(AudioInterface|Conversation|Client)$/;

const hooks = registerHooks({
  resolve: (specifier, context, next) => next(EXTENSIONLESS.test(specifier) ? `${specifier}.js` : specifier, context),
});
export const scenario = await import('@langwatch/scenario');
hooks.deregister();
