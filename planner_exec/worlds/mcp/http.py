"""The way to a server over streamable HTTP."""

import json
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import httpx2
from mcp.client.streamable_http import streamable_http_client

from planner_exec.worlds.mcp.address import Address

_LASTING = (401, 403, 404, 502, 503)
_ADVICE = {
    401: 'check the credentials in its "headers"',
    404: "check the URL's path, often /mcp",
    405: "it is not an MCP server, or it has only the old SSE transport, which is not supported",
}


class Refused(httpx2.RequestError):
    """The SDK drops the status of a response, but hands this kind of error to whoever asked."""

    def __init__(self, cause: str, *, is_lasting: bool) -> None:
        super().__init__(cause)
        self.is_lasting = is_lasting


class Http:
    def __init__(self, address: Address) -> None:
        self._address = address

    @asynccontextmanager
    async def streams(self) -> AsyncIterator[Any]:
        # The connection keeps the time limits.
        client = httpx2.AsyncClient(
            headers=self._address.headers, timeout=None, event_hooks={"response": [_check]}
        )
        transport = streamable_http_client(
            self._address.url,
            http_client=client,
            max_sse_event_size=None,  # a result may be as large as over stdio
            keep_open_on_network_error=True,  # other runs share the connection
        )
        async with client, transport as streams:
            yield streams

    def last_words(self) -> str:
        return ""

    def close(self) -> None:
        return


async def _check(response: httpx2.Response) -> None:
    status, kind = response.status_code, response.headers.get("content-type", "").lower()
    is_protocol = kind.startswith(("application/json", "text/event-stream"))
    is_sound = not response.is_error and (is_protocol or status != 200)
    if is_sound or not _awaits_an_answer(response.request):
        return
    if status == 200:
        sent = kind.partition(";")[0] or "no content type"
        raise Refused(f"it is not an MCP server: it answered with {sent}", is_lasting=True)
    if status not in _LASTING and "json" in kind and b'"jsonrpc"' in await response.aread():
        return  # the server's own error says more
    answered = f"it answered {status} {httpx2.codes.get_reason_phrase(status)}".strip()
    has_session = status == 404 and "mcp-session-id" in response.request.headers
    advice = "it has ended the session" if has_session else _ADVICE.get(status)
    raise Refused(f"{answered}; {advice}" if advice else answered, is_lasting=status in _LASTING)


def _awaits_an_answer(request: httpx2.Request) -> bool:
    """Older servers refuse `server/discover` in many ways, and the SDK then greets them anew."""
    message = json.loads(request.read()) if request.method == "POST" else {}
    return "id" in message and message.get("method") not in (None, "server/discover")
