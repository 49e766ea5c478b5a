from pathlib import Path

from refunds import kit, reply

from greenroom_agent_kit.testing import suite

test_refunds = suite(Path(__file__).with_name("suite.yaml"), lambda turn: reply(turn.message or ""), kit=kit)
