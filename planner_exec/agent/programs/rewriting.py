"""Changes that make a program mean in the sandbox what it would in Python, or run faster."""

import ast
from collections.abc import Container, Mapping

from planner_exec.agent.programs.binding import DONE_CALLS
from planner_exec.agent.programs.checking import Scope, key_of
from planner_exec.core.environment import Tool

TOGETHER = "__together"
"""Takes a function's name, and the (args, kwargs) of each call."""
UNSHADOWED = "__tool_"
"""Before a tool's name, such as `sum`, that the sandbox would take for its own builtin."""
_BY_KEY = """
def __by_key(choose, items, key, **order):
    items = list(items)
    keys = [key(item) for item in items]
    chosen = choose(range(len(items)), key=lambda n: keys[n], **order)
    return [items[n] for n in chosen] if isinstance(chosen, list) else items[chosen]
"""


def for_the_sandbox(tree: ast.Module, tools: Mapping[str, Tool], callers: Container[str]) -> str:
    return _BY_KEY + ast.unparse(_Rewriter(tools, callers).visit(tree))


class _Rewriter(ast.NodeTransformer):
    def __init__(self, tools: Mapping[str, Tool], callers: Container[str]) -> None:
        self._tools, self._callers = tools, callers

    def visit_Call(self, node: ast.Call) -> ast.AST:
        if (key := key_of(node)) and self._calls_a_tool(key):  # a builtin cannot wait for a tool
            if isinstance(key, ast.Name):
                key = ast.parse(f"lambda __item: {key.id}(__item)", mode="eval").body
            order = [keyword for keyword in node.keywords if keyword.arg != "key"]
            node = ast.Call(ast.Name("__by_key"), [node.func, node.args[0], key], order)
        self.generic_visit(node)
        match node:
            case ast.Call(func=ast.Name(id=name)) if name in self._tools and Scope.is_builtin(name):
                node.func = ast.Name(UNSHADOWED + name)
            case ast.Call(func=ast.Name(id="next"), args=[ast.GeneratorExp() as first, *_]):
                # The sandbox makes a list of a generator, and `next` takes no list.
                node.args[0] = ast.Call(ast.Name("iter"), [first], [])
        return node

    def visit_Name(self, node: ast.Name) -> ast.AST:
        """The sandbox looks a name up only once, and this list grows."""
        is_read = node.id == DONE_CALLS and isinstance(node.ctx, ast.Load)
        return ast.Call(ast.Name(UNSHADOWED + DONE_CALLS), [], []) if is_read else node

    def visit_ListComp(self, node: ast.ListComp) -> ast.AST:
        """`[f(x) for x in xs]` makes its calls side by side, where f is safe for that."""
        match node.elt:
            case ast.Call(func=ast.Name(id=name)) as call if (
                name in self._tools and self._tools[name].parallel_safe
            ):
                first, *rest = node.generators
                if not any(
                    map(self._calls_a_tool, (*call.args, *call.keywords, *first.ifs, *rest))
                ):
                    keys: list[ast.expr | None] = [
                        ast.Constant(k.arg) if k.arg else None for k in call.keywords
                    ]
                    named = ast.Dict(keys, [keyword.value for keyword in call.keywords])
                    node.elt = ast.Tuple([ast.List(call.args, ast.Load()), named], ast.Load())
                    self.generic_visit(node)
                    return ast.Call(ast.Name(TOGETHER), [ast.Constant(name), node], [])
        return self.generic_visit(node)

    def _calls_a_tool(self, node: ast.AST) -> bool:
        return any(isinstance(n, ast.Name) and n.id in self._callers for n in ast.walk(node))
