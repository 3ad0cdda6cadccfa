"""A model reached by copy and paste: requests are text files, and so are replies."""

import asyncio
import json
import logging
import re
from base64 import b64decode
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from planner_exec.core.environment import Image, Tool
from planner_exec.core.errors import InputError
from planner_exec.core.messages import Message, ToolCall, compact_json
from planner_exec.core.notation import signature
from planner_exec.core.pictures import digest, parts
from planner_exec.files.decoding import decode
from planner_exec.models.base import Answer, Model, Question
from planner_exec.models.tokens import as_providers_show

POLL_SECONDS = 0.2

_log = logging.getLogger("planner_exec")
_CALL_START = re.compile(r'\{\s*"(?:name|arguments)"')
_HOW_TO_CALL = (
    "To call tools, write each call on a line of its own, as "
    '{"name": "TOOL", "arguments": {"PARAMETER": VALUE}}'
)


@dataclass(kw_only=True, eq=False)
class Relay(Model):
    directory: Path
    _conversation: Sequence[Message] = ()

    async def answer(self, question: Question) -> Answer:
        # Files are named by what they ask, so a run started again finds its replies.
        stem = f"{question.turn:03}-{question.key[:8]}"
        reply = self.directory / f"{stem}.reply.txt"
        text = _read(reply)
        if not text:
            self._write_request(stem, question)
            _log.warning(
                "Paste %s into a chat; save the answer as %s",
                self.directory / f"{stem}.request.txt",
                reply.name,
            )
            text = await _wait_for(reply)
        message = (
            _message(text, question.turn) if question.prompt.tools else Message("assistant", text)
        )
        self._conversation = (*question.prompt.messages, message)
        return Answer(message)

    def _write_request(self, stem: str, question: Question) -> None:
        texts = {"request": _transcript(question.prompt.messages, question.prompt.tools)}
        known = len(self._conversation)
        if known and tuple(question.prompt.messages[:known]) == self._conversation:
            # A chat that holds the conversation so far needs only the rest.
            texts = {"new": _transcript(question.prompt.messages[known:], ()), **texts}
        try:
            self.directory.mkdir(parents=True, exist_ok=True)
            for image in (i for message in question.prompt.messages for i in message.images):
                if not (file := self.directory / _file_name(image)).exists():
                    file.write_bytes(b64decode(parts(image.url)[1]))
            for kind, text in texts.items():
                draft = self.directory / f".{stem}.draft"
                draft.write_text(text, encoding="utf-8", errors="backslashreplace")
                draft.replace(self.directory / f"{stem}.{kind}.txt")
        except OSError as error:
            raise InputError(
                f"cannot write a request in {self.directory}: {error.strerror}"
            ) from error


def _file_name(image: Image) -> str:
    kind = re.sub(r"\W", "", parts(image.url)[0].removeprefix("image/"))
    return f"picture-{digest(image.url)[:8]}.{kind}"


def _transcript(messages: Sequence[Message], tools: Sequence[Tool]) -> str:
    declared = [
        as_providers_show(tool).strip() if tool.schema else f"{signature(tool)} {tool.description}"
        for tool in tools
    ]
    blocks = [("tools", [*declared, _HOW_TO_CALL])] if tools else []
    for message in messages:
        calls = (f'{{"name": "{c.name}", "arguments": {c.arguments}}}' for c in message.calls)
        role = "tool result" if message.role == "tool" else message.role
        files = (f"(Attached: {_file_name(image)})" for image in message.images)
        blocks.append((role, [*files, *filter(None, [message.text]), *calls]))
    text = "\n\n".join("\n".join([f"=== {role} ===", *lines]) for role, lines in blocks)
    return f"{text}\n\n=== Write the assistant's next message, and nothing else. ===\n"


async def _wait_for(path: Path) -> str:
    """The file's text, once there is some and it has stopped changing."""
    before = ""
    while True:
        await asyncio.sleep(POLL_SECONDS)
        text = _read(path)
        if text and text == before:
            return text
        before = text


def _read(path: Path) -> str:
    try:
        data = path.read_bytes()
    except OSError:
        return ""
    try:
        # A reply is too short to tell more encodings apart.
        return decode(data, str(path), legacy=["cp932"], wide=[]).strip()
    except InputError:  # It may be half saved, so it must not end the run.
        return data.decode(errors="replace").strip()


def _message(text: str, turn: int) -> Message:
    """Tool calls wherever they stand in the reply. A broken one stays a call, to be told so."""
    calls: list[ToolCall] = []
    prose = []
    while start := _CALL_START.search(text):
        prose.append(text[: start.start()])
        text = text[start.start() :]
        try:
            call, end = json.JSONDecoder().raw_decode(text)
            name, arguments = str(call.get("name")), call.get("arguments", {})
        except (ValueError, RecursionError):
            end = len(text.splitlines()[0])
            name, arguments = "".join(re.findall(r'"name":\s*"(\w+)', text[:end])[:1]), text[:end]
        written = arguments if isinstance(arguments, str) else compact_json(arguments)
        calls.append(ToolCall(f"call_{turn}_{len(calls)}", name, written))
        text = text[end:]
    lines = (line.strip() for piece in (*prose, text) for line in piece.splitlines())
    words = [line for line in lines if re.search(r"\w", line) and not line.startswith("```")]
    return Message("assistant", "\n".join(words), tuple(calls))
