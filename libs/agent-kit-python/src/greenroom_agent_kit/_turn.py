import asyncio
import json
import re
import threading
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from http import HTTPStatus
from http.client import HTTPConnection, HTTPSConnection
from urllib.parse import quote, urlsplit

from ._errors import KitError, ToolError
from ._inputs import as_json

_ENDPOINT = "/v1/tool-endpoint"
_TIMEOUT_SECONDS = 300
# A turn ends synchronously, so sending its count holds up an event loop.
_COUNT_TIMEOUT_SECONDS = 10
_LONGEST_VALUE = 500_000

# The event loop's own pool has a handful of threads, and tests run by the dozen.
_threads = ThreadPoolExecutor(max_workers=256, thread_name_prefix="greenroom")


async def in_thread(send: Callable[..., object], *arguments: object) -> object:
    return await asyncio.get_running_loop().run_in_executor(_threads, send, *arguments)


def _copied(field: str, value: object) -> dict[str, object]:
    """A value as it is now, since a tool may change it. One that is no JSON, or too long, is left out as unknown."""
    with suppress(Exception):
        text = json.dumps(value, default=as_json, allow_nan=False)
        if len(text) <= _LONGEST_VALUE:
            return {field: json.loads(text)}
    return {}


class OwnTools(dict[str, str]):
    """`tools` from a Greenroom that this process started, which a kit trusts whatever its `url`. JSON cannot be one."""


class TestTurn:
    """One turn of a test, and its line to Greenroom."""

    def __init__(self, address: str | None, tools: object) -> None:
        if isinstance(tools, OwnTools):
            address = tools["url"].rpartition(_ENDPOINT)[0]
        if not address:
            raise KitError("This is a test, but the kit was given no Greenroom address.")
        url, token = (tools.get("url"), tools.get("token")) if isinstance(tools, Mapping) else (None, None)
        if not (isinstance(url, str) and isinstance(token, str) and re.fullmatch("[!-~]+", token)):
            raise KitError("The request's `tools` must hold a url and a token.")
        self._endpoint = address.rstrip("/") + _ENDPOINT
        if url != f"{self._endpoint}/tools":
            raise KitError(f"The request names another Greenroom than the kit's own, which is {address}.")
        self._headers = {"authorization": f"Bearer {token}", "content-type": "application/json"}
        # Kept because frameworks show a tool's exception to the model and go on, which would hide the lost call.
        self.failure: KitError | None = None
        self._lock = threading.Lock()
        # Calls that Greenroom has not been told the number of.
        self._uncounted = 0
        self._under_way = 0
        self._has_ended = False
        # Real calls that have begun and are not yet reported.
        self._real_calls = 0

    def call(self, name: str, inputs: object) -> object:
        with self._lock:
            self._uncounted += 1
            self._under_way += 1
        try:
            return self._post(f"tools/{quote(name, safe='')}", inputs)
        finally:
            with self._lock:
                self._under_way -= 1
            self._count_late_work()

    def start_real_call(self, name: str, inputs: object) -> dict[str, object]:
        with self._lock:
            self._real_calls += 1
        return {"name": name, **_copied("input", inputs)}

    def finish_real_call(
        self, call: dict[str, object], output: object = None, error: BaseException | None = None
    ) -> None:
        """A lost report fails the turn at its end, and not the tool: an error would invite a second real call."""
        result = _copied("output", output) if error is None else {"error": str(error) or type(error).__name__}
        with suppress(KitError):
            self.report({"toolCalls": [call | result]})
        with self._lock:
            self._real_calls -= 1

    def report(self, report: object) -> None:
        try:
            self._post("reports", report)
        except KitError as failure:
            self.lose(failure)
            self._count_late_work()
            raise

    def lose(self, failure: KitError) -> None:
        """Counts a step that Greenroom did not get, so that the count differs from its record."""
        with self._lock:
            self._uncounted += 1
            self.failure = self.failure or failure

    def end(self) -> None:
        """Tells Greenroom how many calls were sent, so that it notices a lost one even if the agent hides the error."""
        with self._lock:
            # A real call that outlives its turn may never be reported, so it counts as lost.
            count = self._uncounted + (0 if self._has_ended else self._real_calls)
            self._uncounted, self._has_ended = 0, True
        # The error is kept in `failure`, and must not replace one of the agent's own.
        with suppress(KitError):
            self._post("reports", {"endpointCalls": count}, _COUNT_TIMEOUT_SECONDS)

    def _count_late_work(self) -> None:
        """Work that outlives its turn is counted as it goes, but a count must not overtake a call."""
        if self._has_ended and self._uncounted and not self._under_way:
            self.end()

    def _post(self, path: str, body: object, timeout: float = _TIMEOUT_SECONDS) -> object:
        """Never retried: a second call would take the next response of a sequence."""
        try:
            return self._exchange(path, json.dumps(body, default=as_json, allow_nan=False), timeout)
        except ToolError:
            raise
        except Exception as cause:
            failure = KitError(f"The call to {self._endpoint}/{path} failed: {cause}")
            self.failure = self.failure or failure
            raise failure from cause

    def _exchange(self, path: str, body: str, timeout: float) -> object:
        url = urlsplit(f"{self._endpoint}/{path}")
        connect = HTTPSConnection if url.scheme == "https" else HTTPConnection
        with closing(connect(url.netloc, timeout=timeout)) as connection:
            connection.request("POST", url.path, body.encode(), self._headers)
            response = connection.getresponse()
            text = response.read().decode()
        is_json = response.headers.get_content_type() == "application/json"
        if response.status < HTTPStatus.MULTIPLE_CHOICES:
            return json.loads(text) if is_json else text
        if response.status == HTTPStatus.UNPROCESSABLE_ENTITY and is_json:
            raise ToolError(json.loads(text)["error"])
        raise ValueError(f"HTTP {response.status} {text[:300]}")
