"""An OpenAI-protocol server on loopback, in a process of its own, that takes its time to reply.

It plays as the offline player and remembers its replies, so that it needs little of the CPU.
"""

import json
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from multiprocessing import get_context
from multiprocessing.connection import Connection

from langchain_core.messages import convert_to_messages, convert_to_openai_messages

from planner_exec.models.offline import OfflinePlayer

HOST = "127.0.0.1"


class SlowServer:
    def __init__(self, port: int) -> None:
        self._port = port
        self.url = f"http://{HOST}:{port}/v1"

    def take_arrivals(self) -> list[float]:
        """When each request came, in seconds, since this was last asked."""
        connection = HTTPConnection(HOST, self._port)
        try:
            connection.request("GET", "/")
            return sorted(json.load(connection.getresponse()))
        finally:
            connection.close()


@contextmanager
def slow_server(latency: float) -> Iterator[SlowServer]:
    context = get_context("spawn")
    ours, theirs = context.Pipe()
    process = context.Process(target=_serve, args=(latency, theirs), daemon=True)
    process.start()
    theirs.close()
    try:
        yield SlowServer(ours.recv())
    finally:
        process.terminate()
        process.join()
        ours.close()


def _serve(latency: float, parent: Connection) -> None:
    arrivals: list[float] = []

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def do_POST(self) -> None:
            arrivals.append(arrived := time.monotonic())
            body = _completion(self.rfile.read(int(self.headers["Content-Length"])))
            time.sleep(max(0, arrived + latency - time.monotonic()))
            self._send(body)

        def do_GET(self) -> None:
            body = json.dumps(arrivals).encode()
            arrivals.clear()
            self._send(body)

        def _send(self, body: bytes) -> None:
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_: object) -> None:
            pass

    class Server(ThreadingHTTPServer):
        request_queue_size = 128  # the usual 5 makes connections that come together wait a second

    server = Server((HOST, 0), Handler)
    parent.send(server.server_port)
    server.serve_forever()


@cache
def _completion(body: bytes) -> bytes:
    request = json.loads(body)
    tools = {"tools": request["tools"]} if "tools" in request else {}
    reply = OfflinePlayer().invoke(convert_to_messages(request["messages"]), **tools)
    message = convert_to_openai_messages(reply)
    read, written = len(body) // 4, len(json.dumps(message)) // 4
    usage = {"prompt_tokens": read, "completion_tokens": written, "total_tokens": read + written}
    completion = {
        "id": "completion",
        "object": "chat.completion",
        "created": 0,
        "model": request["model"],
        "choices": [{"index": 0, "message": message, "finish_reason": "stop"}],
        "usage": usage,
    }
    return json.dumps(completion).encode()
