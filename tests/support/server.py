"""An OpenAI-protocol server on loopback. It plays as the offline player and keeps a bill."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from langchain_core.messages import convert_to_messages, convert_to_openai_messages

from planner_exec.models.offline import OfflinePlayer

HANG = "hang"


class Server(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.requests = []
        self.bills = []
        self.faults = []  # HANG or (status, error), each spent on one request
        self.replies = []  # texts to give before the offline player takes over
        self.reports_usage = True
        self.closing = threading.Event()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def complete(self, request):
        messages = request["messages"]
        unanswered = set()
        for message in messages:
            assert message["role"] == "tool" or not unanswered, "a tool call has no result"
            unanswered ^= {call["id"] for call in message.get("tool_calls", [])}
            if message["role"] == "tool":
                unanswered.remove(message["tool_call_id"])
        tools = {"tools": request["tools"]} if "tools" in request else {}
        reply = OfflinePlayer().invoke(convert_to_messages(messages), **tools)
        message = convert_to_openai_messages(reply)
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


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request)
        fault = self.server.faults.pop(0) if self.server.faults else None
        if fault == HANG:
            self.server.closing.wait(30)
            self.close_connection = True
        elif fault:
            self.reply(fault[0], {"error": fault[1]})
        else:
            self.reply(200, self.server.complete(request))

    def reply(self, status, value):
        body = json.dumps(value).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *args):
        pass
