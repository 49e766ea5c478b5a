"""A shop's agents on the OpenAI Agents SDK. `opentelemetry-instrument` adds all the tracing."""

import os

import uvicorn
from agents import Agent, Runner, function_tool, set_default_openai_api
from fastapi import FastAPI

set_default_openai_api("chat_completions")


@function_tool
def get_order(order_id: str) -> dict:
    """Looks up an order."""
    return {"id": order_id, "status": "shipped"}


@function_tool
def issue_refund(order_id: str, amount: int) -> str:
    """Refunds an order."""
    return f"Refunded {amount} for {order_id}."


@function_tool
def call_a_person(reason: str) -> str:
    """Passes the customer to a person."""
    return "A person will take over."


billing = Agent(name="billing", model="shop", instructions="billing", tools=[issue_refund])
triage = Agent(name="triage", model="shop", instructions="triage", tools=[get_order, call_a_person], handoffs=[billing])

app = FastAPI()
histories: dict[str, list] = {}


@app.post("/chat")
async def chat(turn: dict) -> dict:
    history = [*histories.get(turn["thread"], []), {"role": "user", "content": turn["text"]}]
    result = await Runner.run(triage, history)
    histories[turn["thread"]] = result.to_input_list()
    return {"answer": result.final_output}


uvicorn.run(app, host="127.0.0.1", port=int(os.environ["PORT"]))
