/** The scenario makes this tool fail. Treat it as you would treat the real tool's error. */
export class ToolError extends Error {
  override name = 'ToolError';
}

/** The test cannot go on. No real tool has run, unless the kit has `runToolsForReal`. */
export class KitError extends Error {
  override name = 'KitError';
}
