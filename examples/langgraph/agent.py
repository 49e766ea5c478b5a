"""An agent built on LangGraph. The lines that use `kit` make it testable."""

import json
import os
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.request import urlopen

import langsmith
from langchain_core.messages import AnyMessage, HumanMessage, SystemMessage
from langchain_core.runnables import RunnableConfig
from langchain_core.tools import tool
from langchain_openai import ChatOpenAI
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, tools_condition

from greenroom_agent_kit import AgentKit, ToolError

langsmith.configure(enabled=False)
kit = AgentKit(os.environ.get("GREENROOM_URL"))


def call_shop(action: str, order_id: str) -> object:
    url = f"{os.environ.get('SHOP_API', 'http://127.0.0.1:7410')}/{action}"
    with urlopen(url, json.dumps({"orderId": order_id}).encode()) as response:
        return json.load(response)


@tool
@kit.tool()
def get_order(orderId: str) -> object:
    """Look up an order."""
    return call_shop("get_order", orderId)


@tool
@kit.tool()
def issue_refund(orderId: str) -> object:
    """Refund an order."""
    return call_shop("issue_refund", orderId)


INSTRUCTIONS = SystemMessage("You work for a shoe shop. Look an order up, and refund it only if it was delivered.")
model = ChatOpenAI(model=os.environ.get("AGENT_MODEL", "gpt-4.1-mini")).bind_tools([get_order, issue_refund])


def think(state: MessagesState) -> dict[str, list[AnyMessage]]:
    return {"messages": [model.invoke([INSTRUCTIONS, *state["messages"]])]}


graph = (
    StateGraph(MessagesState)
    .add_node(think)
    .add_node("tools", ToolNode([get_order, issue_refund], handle_tool_errors=ToolError))
    .add_edge(START, "think")
    .add_conditional_edges("think", tools_condition)
    .add_edge("tools", "think")
    .compile(checkpointer=InMemorySaver())
)


class Handler(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["content-length"])))
        session: RunnableConfig = {"configurable": {"thread_id": request["sessionId"]}}
        try:
            with kit.turn(request.get("tools")):
                state = graph.invoke({"messages": [HumanMessage(request["message"])]}, session)
            self.answer(200, {"messages": [{"text": state["messages"][-1].text}]})
        except Exception as error:
            self.answer(500, {"error": str(error)})

    def answer(self, status: int, body: object) -> None:
        self.send_response(status)
        self.send_header("content-type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())


class Server(ThreadingHTTPServer):
    request_queue_size = 128


server = Server(("127.0.0.1", int(os.environ.get("PORT", "7403"))), Handler)
print(f"The agent is listening on http://127.0.0.1:{server.server_port}", flush=True)
server.serve_forever()
