class ToolError(Exception):
    """The scenario makes this tool fail. Treat it as you would treat the real tool's error."""


class KitError(Exception):
    """The test cannot go on. No real tool has run, unless the kit has `run_tools_for_real`."""
