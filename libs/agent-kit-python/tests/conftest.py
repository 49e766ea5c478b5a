import json
import threading
from collections.abc import Iterator
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest


class Endpoint(ThreadingHTTPServer):
    """Stands in for the tool endpoint. With no `answer`, it answers with the caller's token."""

    answer: tuple[int, str, str] | None = None
    refuses_count = False
    request_queue_size = 128

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.sent: list[dict[str, object]] = []
        self.counts: list[int] = []

    def tools(self, token: str) -> dict[str, str]:
        return {"url": f"{self.url}/v1/tool-endpoint/tools", "token": token}


class Handler(BaseHTTPRequestHandler):
    server: Endpoint

    def do_POST(self) -> None:
        token = self.headers["authorization"].removeprefix("Bearer ")
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        if "endpointCalls" in body:
            self.server.counts.append(body["endpointCalls"])
            status, content_type, text = 503 if self.server.refuses_count else 204, "text/plain", ""
        else:
            self.server.sent.append({"path": self.path, "token": token, "body": body})
            status, content_type, text = self.server.answer or (200, "text/plain", token)
        if status:
            self.send_response(status)
            self.send_header("content-type", content_type)
            self.send_header("location", "/elsewhere")
            self.end_headers()
            self.wfile.write(text.encode())


@pytest.fixture
def endpoint() -> Iterator[Endpoint]:
    with Endpoint() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()
