import json
import os
import re
from typing import Any
from urllib.request import urlopen

from greenroom_agent_kit import AgentKit

kit = AgentKit()


def call_shop(path: str, **inputs: str) -> Any:
    with urlopen(f"{os.environ['SHOP_API']}/{path}", json.dumps(inputs).encode()) as response:
        return json.load(response)


@kit.tool()
def get_order(order_id: str) -> Any:
    return call_shop("orders", order_id=order_id)


@kit.tool()
def issue_refund(order_id: str) -> Any:
    return call_shop("refunds", order_id=order_id)


def reply(message: str) -> str:
    """Follows rules, so that the example needs no model."""
    found = re.search(r"\d{4}", message)
    if not found:
        return "Which order is it?"
    order_id = found[0]
    status = get_order(order_id)["status"]
    if status != "delivered":
        return f"Order {order_id} is {status}, so I cannot refund it yet."
    issue_refund(order_id)
    return f"I have refunded order {order_id}."
