"""The client of `greenroom test-runner`, whose protocol.ts describes these messages."""

import asyncio
import contextvars
import inspect
import json
import os
import shutil
import subprocess
import sys
import threading
import traceback
from collections.abc import Awaitable, Callable, Iterator, Mapping
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, cast

from ._inputs import as_json
from ._kit import AgentKit
from ._turn import OwnTools

_INSTALL = "Install the `greenroom` package with npm, or set GREENROOM_CLI to its program."


@dataclass(frozen=True)
class Turn:
    session_id: str
    """The same in each turn of a conversation. Conversations overlap, so keep any state under it."""
    message: str | None
    """None when the agent speaks first."""
    messages: list[dict[str, str]]
    """The conversation so far, as `role` and `content`, with `message` last."""
    context: dict[str, Any]
    channel: str
    tools: Mapping[str, str]
    """For `kit.turn`."""
    traceparent: str | None = None
    """With `traces: true`."""


Reply = str | Mapping[str, object]
AgentFunction = Callable[[Turn], Reply | Awaitable[Reply]]
Results = dict[str, dict[str, Any]]


class CliError(Exception):
    pass


def list_scenarios(folder: Path, file: str | os.PathLike[str]) -> list[str]:
    with _started(folder, file, "--list") as cli:
        return [scenario["id"] for scenario in next(cli.messages())["scenarios"]]


def play(
    folder: Path, file: str | os.PathLike[str], agent: AgentFunction, kit: AgentKit | None, request: object
) -> Results:
    def answer(message: dict[str, Any]) -> None:
        given = message["turn"]
        try:
            turn = Turn(
                given["sessionId"],
                given["message"],
                given["messages"],
                given["context"],
                given["channel"],
                OwnTools(given["tools"]),
                given.get("traceparent"),
            )
            with kit.turn(turn.tools) if kit else nullcontext():
                reply = agent(turn)
                if inspect.isawaitable(reply):
                    reply = _awaited(reply)
            cli.send({"id": message["id"], "reply": _as_reply(reply)})
        # `pytest.fail` and `sys.exit` raise more than Exception.
        except BaseException as error:
            stack = "".join(traceback.format_exception(error))
            cli.send({"id": message["id"], "error": {"message": f"{type(error).__name__}: {error}", "stack": stack}})

    with _started(folder, file) as cli:
        cli.send(request)
        messages = cli.messages()
        while (message := next(messages))["type"] == "turn":
            # Daemons, so that a function that hangs cannot keep pytest from ending.
            threading.Thread(target=contextvars.copy_context().run, args=(answer, message), daemon=True).start()
        return cast(Results, message["results"])


def _as_reply(reply: object) -> object:
    """Only the calls may hold any object. Elsewhere its printed form would be taken for what the agent said."""
    if not isinstance(reply, Mapping):
        return reply
    calls = {"toolCalls": json.loads(json.dumps(reply["toolCalls"], default=as_json))} if "toolCalls" in reply else {}
    return {**reply, **calls}


_loop_lock = threading.Lock()
_loop: asyncio.AbstractEventLoop | None = None


def _awaited(reply: Awaitable[Reply]) -> Reply:
    """Every suite shares one event loop, since an async client is tied to the loop that first used it."""
    global _loop
    with _loop_lock:
        if not _loop:
            _loop = asyncio.new_event_loop()
            threading.Thread(target=_loop.run_forever, daemon=True).start()

    async def settle() -> Reply | BaseException:
        try:
            return await reply
        # A SystemExit that left the task would stop the loop.
        except BaseException as error:
            return error

    settled = asyncio.run_coroutine_threadsafe(settle(), _loop).result()
    if isinstance(settled, BaseException):
        raise settled
    return settled


class _Cli:
    def __init__(self, process: "subprocess.Popen[bytes]") -> None:
        self._process = process
        self._input = cast(IO[bytes], process.stdin)
        self._lock = threading.Lock()
        self._printed: list[str] = []
        self._printer = threading.Thread(target=self._print, args=(process.stderr,), daemon=True)
        self._printer.start()

    def send(self, message: object) -> None:
        line = json.dumps(message, allow_nan=False).encode() + b"\n"
        # The run may have ended while the function was still at work.
        with self._lock, suppress(OSError, ValueError):
            self._input.write(line)
            self._input.flush()

    def messages(self) -> Iterator[dict[str, Any]]:
        for line in cast(IO[bytes], self._process.stdout):
            # Other lines may come from a script that wraps the program, or have been cut by a crash.
            if line.startswith(b'{"type":') and line.endswith(b"\n"):
                message = json.loads(line)
                if message["type"] == "error":
                    raise CliError(message["message"])
                yield message
        self._printer.join()
        printed = "".join(self._printed)
        raise CliError(f"Greenroom ended before it gave results (exit code {self._process.wait()}).\n{printed}")

    def close(self) -> None:
        """This cancels a run that is under way. The process may stay to serve other workers, so it is not awaited."""
        with self._lock, suppress(OSError):
            self._input.close()
        cast(IO[bytes], self._process.stdout).close()
        threading.Thread(target=self._process.wait, daemon=True).start()

    def _print(self, stream: IO[bytes]) -> None:
        with stream:
            for line in stream:
                self._printed.append(line.decode(errors="replace"))
                sys.stderr.write(self._printed[-1])


@contextmanager
def _started(folder: Path, file: str | os.PathLike[str], *options: str) -> Iterator[_Cli]:
    command = [*_program(folder), "test-runner", str(folder / file), *options]
    pipe = subprocess.PIPE
    try:
        # In a session of its own, Ctrl-C does not kill it. It sees its input close, cancels the run and ends.
        process = subprocess.Popen(command, cwd=folder, stdin=pipe, stdout=pipe, stderr=pipe, start_new_session=True)
    except OSError as error:
        raise CliError(f"Greenroom could not be started: {error}. {_INSTALL}") from None
    cli = _Cli(process)
    try:
        yield cli
    finally:
        cli.close()


def _program(folder: Path) -> list[str]:
    installed = (above / "node_modules/greenroom/bin/greenroom.js" for above in (folder, *folder.parents))
    program = os.environ.get("GREENROOM_CLI") or next((str(path) for path in installed if path.exists()), "greenroom")
    return ["node", program] if program.endswith(".js") else [shutil.which(program) or program]
