import asyncio
import json
from pathlib import Path

import pytest
from conftest import Endpoint

from greenroom_agent_kit import AgentKit, KitError, ToolError

VECTORS = (Path(__file__).parents[2] / "agent-kit" / "test-vectors.json").read_text(encoding="utf-8")


@pytest.mark.parametrize("mode", ["sync", "async"])
@pytest.mark.parametrize("name", [vector["name"] for vector in json.loads(VECTORS)])
def test_vector(endpoint: Endpoint, name: str, mode: str) -> None:
    [vector] = [each for each in json.loads(VECTORS.replace("{url}", endpoint.url)) if each["name"] == name]
    if answer := vector.get("answer"):
        endpoint.answer = (answer["status"], answer["type"], answer["body"])
    endpoint.refuses_count = vector.get("refusesCount", False)
    kit = AgentKit(vector["address"], run_tools_for_real=vector.get("runToolsForReal", False))
    action = vector["action"]
    real_calls = []

    def real(**inputs: object) -> str:
        real_calls.append(inputs)
        if "realError" in vector:
            raise LookupError(vector["realError"])
        return "real"

    async def areal(**inputs: object) -> str:
        return real(**inputs)

    def act() -> object:
        if "report" in action and mode == "sync":
            kit.report(**action["report"])
            return None
        if "report" in action:
            return asyncio.run(kit.areport(**action["report"]))
        if mode == "sync":
            return kit.tool(action["tool"])(real)(**action["input"])
        return asyncio.run(kit.tool(action["tool"])(areal)(**action["input"]))

    def agent() -> object:
        """Like a framework, it swallows every error."""
        try:
            return {"returns": act()}
        except ToolError as error:
            return {"error": "ToolError", "message": str(error)}
        except LookupError as error:
            return {"error": "real", "message": str(error)}
        except KitError:
            return "swallowed"

    try:
        with kit.turn(vector["tools"]):
            outcome = agent()
    except KitError:
        outcome = {"error": "KitError"}

    assert outcome == vector["expect"]
    assert endpoint.sent == vector["sent"]
    assert endpoint.counts == ([vector["count"]] if "count" in vector else [])
    assert bool(real_calls) == vector.get("runsReal", vector["expect"].get("returns") == "real")
