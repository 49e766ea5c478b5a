const PAGE = 2 ** 16;
const BLANK_PAGE = Buffer.alloc(PAGE);

/**
 * Remembers an idle engine's memory, and gives a function that puts it back. That takes a few microseconds, where a
 * new engine would take milliseconds.
 *
 * Emscripten lays memory out as static data, then 5 MiB of stack, then the heap, whose allocator marks its end. The
 * stack holds nothing between calls and is nearly all blank, so the first long run of blank pages is left out, as is
 * all that follows the heap. One blank page is kept after each part, for static data that happens to be zero.
 */
export function snapshotOf(memory: { buffer: ArrayBuffer }): () => void {
  const bytes = Buffer.from(memory.buffer);
  const isUsed = Array.from(
    { length: bytes.length / PAGE },
    (_, page) => !BLANK_PAGE.equals(bytes.subarray(page * PAGE, (page + 1) * PAGE)),
  );
  const stack = isUsed.findIndex((_, page) => !isUsed.slice(page, page + 16).includes(true));
  const ranges = [
    [0, stack + 1],
    [isUsed.indexOf(true, stack), isUsed.lastIndexOf(true) + 2],
  ] as const;
  const parts = ranges.map(([from, to]) => [Buffer.from(bytes.subarray(from * PAGE, to * PAGE)), from * PAGE] as const);
  return () => {
    // Growing gives the memory a new buffer.
    const now = new Uint8Array(memory.buffer);
    for (const [part, at] of parts) now.set(part, at);
  };
}
