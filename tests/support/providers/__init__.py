"""Loopback servers that keep to a provider's documented rules. The offline player answers."""

import json
import threading
from base64 import b64decode
from contextlib import suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from io import BytesIO

from PIL import Image


def picture_tokens(data, media_type=None):
    """A token for each patch of 28 pixels a side. It must be a picture of the type that is said."""
    try:
        picture = Image.open(BytesIO(b64decode(data, altchars="-_")))
    except (OSError, ValueError):
        raise AssertionError("the image cannot be decoded") from None
    assert media_type in (None, picture.get_format_mimetype()), "the image has another media type"
    return -(-picture.width // 28) * -(-picture.height // 28)


@dataclass
class Bill:
    """Of one request. `input` includes what was read or written, and `output` the reasoning."""

    input: int
    cached: int
    written: int
    output: int
    reasoning: int
    dollars: float


class Provider(ThreadingHTTPServer):
    """A subclass has `answer(path, headers, request)`, which gives a `Response`."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests = []
        self.bills = []
        self.rejected = []  # why each refused request was refused
        self.faults = []  # responses to give in place of the next answers
        self.replies = []  # texts to give before the offline player takes over

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()


@dataclass
class Response:
    status: int
    body: object  # bytes, or a value to send as JSON
    headers: dict | None = None


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(ConnectionError):
            super().handle()

    def do_POST(self):
        server = self.server
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        server.requests.append(request)
        fault = server.faults.pop(0) if server.faults else None
        response = fault or server.answer(self.path, self.headers, request)
        body = response.body
        body = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(response.status)
        usual = {"Content-Type": "application/json", "Content-Length": str(len(body))}
        for name, value in (usual | (response.headers or {})).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *args):
        pass
