"""A shop's agents on LangGraph. `opentelemetry-instrument` adds all the tracing."""

import os

import uvicorn
from fastapi import FastAPI
from langchain.agents import create_agent
from langchain.tools import tool
from langchain_openai import ChatOpenAI
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import END, START, MessagesState, StateGraph


@tool
def get_order(order_id: str) -> dict:
    """Looks up an order."""
    return {"id": order_id, "status": "shipped"}


@tool
def issue_refund(order_id: str, amount: int) -> str:
    """Refunds an order."""
    return f"Refunded {amount} for {order_id}."


@tool
def call_a_person(reason: str) -> str:
    """Passes the customer to a person."""
    return "A person will take over."


@tool(return_direct=True)
def transfer_to_billing() -> str:
    """Passes the customer to billing."""
    return "Transferred."


def after_triage(state: MessagesState) -> str:
    return "billing" if state["messages"][-1].name == "transfer_to_billing" else END


model = ChatOpenAI(model="shop")
graph = (
    StateGraph(MessagesState)
    .add_node("triage", create_agent(model, [get_order, call_a_person, transfer_to_billing], system_prompt="triage"))
    .add_node("billing", create_agent(model, [issue_refund], system_prompt="billing"))
    .add_edge(START, "triage")
    .add_conditional_edges("triage", after_triage)
    .compile(checkpointer=InMemorySaver())
)

app = FastAPI()


@app.post("/chat")
async def chat(turn: dict) -> dict:
    state = await graph.ainvoke({"messages": [("user", turn["text"])]}, {"configurable": {"thread_id": turn["thread"]}})
    return {"answer": state["messages"][-1].text}


uvicorn.run(app, host="127.0.0.1", port=int(os.environ["PORT"]))
