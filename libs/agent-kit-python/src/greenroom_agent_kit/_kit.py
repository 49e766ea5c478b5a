import functools
import inspect
from collections.abc import Awaitable, Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Literal, ParamSpec, TypedDict, TypeVar, cast

from ._errors import KitError
from ._inputs import inputs_of
from ._turn import TestTurn, in_thread

P = ParamSpec("P")
R = TypeVar("R")

Handoff = Literal["takeover", "approval", "information"]


class Knowledge(TypedDict):
    source: str
    text: str


class _RealTurn:
    """A real customer's turn. A worker that it started keeps it as its context, even for a later test's jobs."""

    is_over = False


class AgentKit:
    """`url` is the one Greenroom that may test this agent. Without it, every test is refused.

    `run_tools_for_real` is for staging: a test runs each tool for real, and Greenroom records the call. No request can
    turn it on.
    """

    def __init__(self, url: str | None = None, *, run_tools_for_real: bool = False) -> None:
        # The text "false" from the environment must not run anything.
        if not isinstance(run_tools_for_real, bool):
            raise TypeError("`run_tools_for_real` must be True or False.")
        self._runs_tools_for_real = run_tools_for_real
        self._url = url
        self._current: ContextVar[TestTurn | _RealTurn | None] = ContextVar("greenroom_turn", default=None)
        self._testing: set[TestTurn] = set()
        self._has_tested = False

    @contextmanager
    def turn(self, tools: object) -> Iterator[None]:
        """Holds one turn of the agent, sync or async.

        `tools` is that field of the request: a test has it, and a real customer does not.
        """
        if tools is None:
            outer, real = self._current.get(), _RealTurn()
            try:
                with self._entered(outer if isinstance(outer, TestTurn) else real):
                    yield
            finally:
                real.is_over = True
            return
        test = TestTurn(self._url, tools)
        self._has_tested = True
        self._testing.add(test)
        try:
            with self._entered(test):
                yield
        finally:
            self._testing.remove(test)
            test.end()
        if test.failure:
            raise test.failure

    def tool(
        self, name: str | None = None, *, ignore: Collection[str] = ()
    ) -> Callable[[Callable[P, R]], Callable[P, R]]:
        """Wraps a tool, sync or async. A test sees its arguments by name, but for `self` and those in `ignore`."""

        def wrap(real: Callable[P, R]) -> Callable[P, R]:
            tool_name = name or real.__name__
            bind = inspect.signature(real).bind
            hidden = {"self", "cls", *ignore}

            @functools.wraps(real)
            def call(*args: P.args, **kwargs: P.kwargs) -> R:
                if not (test := self._test(tool_name)):
                    return real(*args, **kwargs)
                inputs = inputs_of(bind(*args, **kwargs), hidden)
                if not self._runs_tools_for_real:
                    return cast(R, test.call(tool_name, inputs))
                real_call = test.start_real_call(tool_name, inputs)
                try:
                    output = real(*args, **kwargs)
                except BaseException as error:
                    test.finish_real_call(real_call, error=error)
                    raise
                if inspect.isawaitable(output):
                    return cast(R, _recorded(test, real_call, output))
                test.finish_real_call(real_call, output)
                return output

            @functools.wraps(real)
            async def acall(*args: P.args, **kwargs: P.kwargs) -> object:
                if not (test := self._test(tool_name)):
                    return await cast(Awaitable[object], real(*args, **kwargs))
                inputs = inputs_of(bind(*args, **kwargs), hidden)
                if not self._runs_tools_for_real:
                    return await in_thread(test.call, tool_name, inputs)
                running = cast(Awaitable[object], real(*args, **kwargs))
                return await _recorded(test, test.start_real_call(tool_name, inputs), running)

            return cast(Callable[P, R], acall) if inspect.iscoroutinefunction(real) else call

        return wrap

    def report(
        self, *, specialist: str | None = None, handoff: Handoff | None = None, knowledge: Sequence[Knowledge] = ()
    ) -> None:
        """Tells the test what only the agent can see. Does nothing outside a test."""
        if test := self._test("report"):
            test.report(_stated(specialist=specialist, handoff=handoff, knowledge=knowledge))

    async def areport(
        self, *, specialist: str | None = None, handoff: Handoff | None = None, knowledge: Sequence[Knowledge] = ()
    ) -> None:
        """`report`, without blocking the event loop."""
        if test := self._test("report"):
            await in_thread(test.report, _stated(specialist=specialist, handoff=handoff, knowledge=knowledge))

    @contextmanager
    def _entered(self, turn: TestTurn | _RealTurn) -> Iterator[None]:
        token = self._current.set(turn)
        try:
            yield
        finally:
            self._current.reset(token)

    def _test(self, caller: str) -> TestTurn | None:
        turn = self._current.get()
        if isinstance(turn, TestTurn):
            return turn
        if not self._has_tested or (turn and not turn.is_over):
            return None
        # It may belong to any test under way, through a thread or a queue that lost the turn.
        lost = KitError(
            f"{caller} was called outside a turn, in a process that serves tests. "
            "Call it in kit.turn, and give other threads the turn with contextvars.copy_context."
        )
        for test in self._testing.copy():
            test.lose(lost)
        raise lost


async def _recorded(test: TestTurn, real_call: dict[str, object], running: Awaitable[object]) -> object:
    try:
        output = await running
    except BaseException as error:
        await in_thread(test.finish_real_call, real_call, None, error)
        raise
    await in_thread(test.finish_real_call, real_call, output)
    return output


def _stated(**fields: object) -> dict[str, object]:
    return {name: value for name, value in fields.items() if value}
