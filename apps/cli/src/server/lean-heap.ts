import { setFlagsFromString } from 'node:v8';

/**
 * V8 sizes its heap by the machine's memory, so on a large one a run would hold several times what it needs.
 * Call this once the code is loaded: a changed flag invalidates compiled code that is cached.
 */
export function keepHeapLean(): void {
  setFlagsFromString('--semi-space-growth-factor=1');
  setFlagsFromString('--heap-growing-percent=50');
  // Optimising undici's HTTP parser, which is WebAssembly, takes 25 MB and more time than it saves.
  setFlagsFromString('--wasm-tiering-budget=2000000000');
}
