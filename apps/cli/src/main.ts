import { install as useBundledFetch } from 'undici';

// Greenroom needs undici anyway. Nest touches `Headers` as it loads, which would load Node's own copy as well.
useBundledFetch();
await import('./program.ts');
