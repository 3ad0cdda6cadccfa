"""An OpenAI-protocol server on loopback. It plays as the offline player and keeps a bill."""

import json
import re
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from langchain_core.messages import convert_to_messages, convert_to_openai_messages

from planner_exec.models.offline import OfflinePlayer
from support import responses_api

HANG = "hang"


class Server(ThreadingHTTPServer):
    request_queue_size = 256

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.requests = []
        self.bills = []
        # HANG, (status, error), or a function of the Handler; each is spent on one request.
        self.faults = []
        self.replies = []  # texts to give before the offline player takes over
        self.rejected = []  # what was wrong with each history that a strict server would refuse
        self.reports_usage = True
        self.closing = threading.Event()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def next_fault(self, request):
        return self.faults.pop(0) if self.faults else None

    def complete(self, request):
        messages = request["messages"]
        tools = {"tools": request["tools"]} if "tools" in request else {}
        reply = OfflinePlayer().invoke(convert_to_messages(messages), **tools)
        message = convert_to_openai_messages(reply)
        taken = {earlier.get("tool_call_id") for earlier in messages}
        for call in message.get("tool_calls", []):
            while call["id"] in taken:  # the player's ids come round again in a shortened history
                call["id"] += "x"
        if self.replies:
            message = {"role": "assistant", "content": self.replies.pop(0)}
        # Unlike any tokeniser's figures, so that only the server's own counts can match.
        prompt = len(json.dumps(messages, ensure_ascii=False)) // 3
        usage = {
            "prompt_tokens": prompt,
            "completion_tokens": len(json.dumps(message)) // 5,
            "prompt_tokens_details": {"cached_tokens": prompt // 4},
        }
        usage["total_tokens"] = prompt + usage["completion_tokens"]
        self.bills.append(usage)
        return {
            "id": "completion",
            "object": "chat.completion",
            "created": 0,
            "model": request["model"],
            "choices": [{"index": 0, "message": message, "finish_reason": "stop"}],
            "usage": usage if self.reports_usage else None,
        }


def check_history(messages):
    """As strict as the strictest providers together."""
    seen, unanswered = set(), set()
    for message in messages:
        calls = message.get("tool_calls", [])
        if message["role"] == "tool":
            assert message["tool_call_id"] in unanswered, "a result answers no call"
            unanswered.remove(message["tool_call_id"])
        else:
            assert not unanswered, "a tool call has no result"
        if message["role"] == "assistant":
            assert calls or (message["content"] or "").strip(), "an assistant message is empty"
        for call in calls:
            name, arguments = call["function"]["name"], call["function"]["arguments"]
            assert call["id"] and call["id"] not in seen, "a call's id is missing or repeated"
            assert re.fullmatch("[a-zA-Z0-9_-]{1,64}", name), "a call's name is malformed"
            assert isinstance(json.loads(arguments), dict), "arguments are not an object"
            json.dumps(json.loads(arguments), allow_nan=False)
            seen.add(call["id"])
            unanswered.add(call["id"])
    assert not unanswered, "a tool call has no result"


class Handler(BaseHTTPRequestHandler):
    """Whichever API is asked, `asked` and the completions are in the form of chat completions."""

    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(ConnectionError):  # a client may leave at any moment
            super().handle()

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request)
        route = self.path.partition("?")[0]
        self.is_responses = route == "/v1/responses"
        if not (self.is_responses or route == "/v1/chat/completions"):
            return self.send(404, b"404 page not found", kind="text/plain")
        try:
            self.asked = responses_api.as_chat_request(request) if self.is_responses else request
            check_history(self.asked["messages"])
        except (AssertionError, ValueError) as flaw:
            self.server.rejected.append(str(flaw))
            return self.reply(400, {"error": {"message": str(flaw)}})
        fault = self.server.next_fault(request)
        if fault == HANG:
            return self.hang()
        if callable(fault):
            return fault(self)
        if fault:
            return self.reply(fault[0], {"error": fault[1]})
        return self.deliver(self.serve())

    def serve(self):
        """From here on the request is billed."""
        return self.server.complete(self.asked)

    def deliver(self, completion):
        self.reply(200, responses_api.as_response(completion) if self.is_responses else completion)

    def hang(self):
        self.server.closing.wait(30)
        self.close_connection = True

    def reply(self, status, value, headers=None):
        self.send(status, json.dumps(value).encode(), headers)

    def send(self, status, body, headers=None, kind="application/json"):
        self.send_response(status)
        usual = {"Content-Type": kind, "Content-Length": str(len(body))}
        for name, value in (usual | (headers or {})).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *args):
        pass
