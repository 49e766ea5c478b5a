import asyncio
import json
import re
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http import HTTPStatus
from http.client import HTTPConnection, HTTPSConnection
from urllib.parse import urlsplit

from ._errors import KitError, ToolError
from ._inputs import as_json

_ENDPOINT = "/v1/tool-endpoint"
_TIMEOUT_SECONDS = 300

# The event loop's own pool has a handful of threads, and tests run by the dozen.
_threads = ThreadPoolExecutor(max_workers=256, thread_name_prefix="greenroom")


class TestTurn:
    """One turn of a test, and its line to Greenroom."""

    def __init__(self, address: str | None, tools: object) -> None:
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

    def post(self, path: str, body: object) -> object:
        """Never retried: a second call would take the next response of a sequence."""
        try:
            return self._exchange(path, json.dumps(body, default=as_json, allow_nan=False))
        except ToolError:
            raise
        except Exception as cause:
            failure = KitError(f"The call to {self._endpoint}/{path} failed: {cause}")
            self.failure = self.failure or failure
            raise failure from cause

    async def apost(self, path: str, body: object) -> object:
        return await asyncio.get_running_loop().run_in_executor(_threads, self.post, path, body)

    def _exchange(self, path: str, body: str) -> object:
        url = urlsplit(f"{self._endpoint}/{path}")
        connect = HTTPSConnection if url.scheme == "https" else HTTPConnection
        with closing(connect(url.netloc, timeout=_TIMEOUT_SECONDS)) as connection:
            connection.request("POST", url.path, body.encode(), self._headers)
            response = connection.getresponse()
            text = response.read().decode()
        is_json = response.headers.get_content_type() == "application/json"
        if response.status < HTTPStatus.MULTIPLE_CHOICES:
            return json.loads(text) if is_json else text
        if response.status == HTTPStatus.UNPROCESSABLE_ENTITY and is_json:
            raise ToolError(json.loads(text)["error"])
        raise ValueError(f"HTTP {response.status} {text[:300]}")
