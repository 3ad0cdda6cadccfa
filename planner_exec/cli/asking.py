"""`--ask`: a question in the terminal before each call that may change something."""

import json
import sys
from collections.abc import Callable, Mapping
from typing import Any

from planner_exec.core.environment import Environment
from planner_exec.core.errors import InputError
from planner_exec.core.text import printable
from planner_exec.worlds.mcp.task import McpTask


def asking_about(world: Environment) -> Callable[[dict[str, Any]], Mapping[str, Any] | None]:
    if not isinstance(world, McpTask):
        raise InputError(f"--ask is for MCP tools, and {world.name} has none")
    always: set[str] = set()

    def review(call: dict[str, Any]) -> Mapping[str, Any] | None:
        name = call["name"]
        if name not in world.changing_tools or name in always:
            return None
        arguments = json.dumps(call["args"], ensure_ascii=False, default=repr)
        question = f"{name}({arguments})\nRun it? [y]es, [a]lways, [N]o, or a reason not to: "
        print(printable(question), end="", file=sys.stderr, flush=True)
        said = sys.stdin.readline().strip()  # the end of input is a no
        if said.lower() in ("a", "always"):
            always.add(name)
        if said.lower() in ("y", "yes", "a", "always"):
            return {"type": "approve"}
        return {"type": "reject", "message": "" if said.lower() in ("n", "no") else said}

    return review
