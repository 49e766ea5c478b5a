import asyncio
import contextvars
import datetime
import enum
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import pytest
from conftest import Endpoint

from greenroom_agent_kit import AgentKit, KitError


def test_keeps_overlapping_tests_and_real_customers_apart(endpoint: Endpoint) -> None:
    kit = AgentKit(endpoint.url)

    @kit.tool()
    async def who_am_i() -> str:
        return "real"

    async def twice(token: str) -> list[str]:
        with kit.turn(None if token == "real" else endpoint.tools(token)):
            first = await who_am_i()
            with kit.turn(None):
                return [first, await who_am_i()]

    async def overlap() -> list[list[str]]:
        return await asyncio.gather(*map(twice, ["a", "real", "b"]))

    assert asyncio.run(overlap()) == [["a", "a"], ["real", "real"], ["b", "b"]]


def test_fails_the_test_and_runs_nothing_when_a_thread_has_lost_the_turn(endpoint: Endpoint) -> None:
    kit = AgentKit(endpoint.url)
    real_calls = []
    refund = kit.tool("refund")(lambda: real_calls.append(1))
    refund()

    with pytest.raises(KitError, match="outside a turn"), kit.turn(endpoint.tools("a")), ThreadPoolExecutor() as pool:
        pool.submit(refund)
    assert len(real_calls) == 1
    assert endpoint.counts == [1]


def test_counts_a_call_that_outlives_its_turn(endpoint: Endpoint) -> None:
    kit = AgentKit(endpoint.url)
    refund = kit.tool("refund")(lambda: None)
    with kit.turn(endpoint.tools("a")):
        worker = contextvars.copy_context()
    worker.run(refund)
    assert endpoint.counts == [0, 1]


def test_runs_nothing_for_real_in_a_worker_that_a_real_turn_left_behind(endpoint: Endpoint) -> None:
    kit = AgentKit(endpoint.url)
    real_calls = []
    refund = kit.tool("refund")(lambda: real_calls.append(1))
    with kit.turn(None):
        worker = contextvars.copy_context()

    with pytest.raises(KitError, match="outside a turn"), kit.turn(endpoint.tools("a")):
        worker.run(refund)
    assert not real_calls


def test_sends_arguments_by_name_as_json(endpoint: Endpoint) -> None:
    kit = AgentKit(endpoint.url)

    class Speed(enum.Enum):
        FAST = "fast"

    @dataclass
    class Address:
        city: str

    class Shop:
        @kit.tool(ignore=["session"])
        def ship(self, to: Address, session: object, on: datetime.date, gift: bool = False, **more: object) -> None: ...

    with kit.turn(endpoint.tools("a")):
        Shop().ship(Address("Oslo"), object(), on=datetime.date(2030, 1, 2), speed=Speed.FAST)
    assert endpoint.sent[0]["body"] == {"to": {"city": "Oslo"}, "on": "2030-01-02", "speed": "fast"}


def test_only_true_runs_tools_for_real() -> None:
    with pytest.raises(TypeError, match="True or False"):
        AgentKit(run_tools_for_real="false")  # type: ignore[arg-type]


def test_a_real_call_that_outlives_its_turn_counts_as_lost(endpoint: Endpoint) -> None:
    kit = AgentKit(endpoint.url, run_tools_for_real=True)

    @kit.tool()
    async def refund(items: list[int]) -> None:
        items.clear()
        await asyncio.sleep(0.01)

    async def agent() -> None:
        with kit.turn(endpoint.tools("a")):
            task = asyncio.create_task(refund([7]))
            await asyncio.sleep(0)
        await task

    asyncio.run(agent())
    assert endpoint.counts == [1]
    assert [sent["body"] for sent in endpoint.sent] == [
        {"toolCalls": [{"name": "refund", "input": {"items": [7]}, "output": None}]}
    ]
