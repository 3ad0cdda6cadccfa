"""What can be known to go wrong before a program runs, and so before it has done anything."""

import ast
import builtins
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from planner_exec.agent.programs.binding import DONE_CALLS, bound, functions_of
from planner_exec.core.environment import Tool, View
from planner_exec.core.errors import nearest
from planner_exec.core.schemas import misfit

# They use up a generator, so it makes no difference that the sandbox runs one at once.
_CONSUMERS = {"sum", "list", "tuple", "set", "dict", "sorted", "min", "max"}
_CONSUMING_METHODS = {"join", "extend"}
_DEEPEST = 100  # levels of syntax; rewriting a program recurses through them
_UNKNOWN = object()


@dataclass(frozen=True)
class Scope:
    """What earlier programs have left."""

    variables: frozenset[str] = frozenset()
    callers: frozenset[str] = frozenset()
    """Their functions that call a tool."""
    has_run_programs: bool = False

    @staticmethod
    def is_builtin(name: str) -> bool:
        return hasattr(builtins, name)


def problems_in(tree: ast.Module, view: View, scope: Scope) -> Iterator[str]:
    if _depth(tree) > _DEEPEST:
        yield f"The program is nested more than {_DEEPEST} deep; split its longest expression."
        return
    functions = functions_of(view)
    own = {*names_bound(tree), *scope.variables}
    tools = {name: tool for name, tool in functions.items() if name not in own}
    callers = callers_in(tree, {*tools, *scope.callers})
    parents = {child: node for node in ast.walk(tree) for child in ast.iter_child_nodes(node)}
    keys = {key_of(node) for node in ast.walk(tree)}
    defined = {name for name, _ in _functions(tree)} | scope.callers
    for node in ast.walk(tree):
        problem = _unsupported(node, own, functions) or _undefined(node, own, functions)
        problem = problem or _doubtful(node, parents.get(node), tools)
        if node not in keys:
            problem = problem or _out_of_turn(node, parents.get(node), callers)
        match node:
            case ast.Call(func=ast.Name(id=name)) if name in tools:
                problem = problem or _wrong_arguments(node, tools[name])
            case ast.Call(func=ast.Name(id=name)) if name in functions and name not in defined:
                problem = f"a variable hides the function {name}; name it otherwise"
        if problem:
            yield f"Line {getattr(node, 'lineno', 1)}: {problem}."


def key_of(node: ast.AST) -> ast.expr | None:
    """The `key=` of a plain `sorted`, `min` or `max`, which can be rewritten to call tools."""
    match node:
        case ast.Call(func=ast.Name(id="sorted" | "min" | "max"), args=[_], keywords=keywords):
            given = {keyword.arg: keyword.value for keyword in keywords}
            return given.get("key") if given.keys() <= {"key", "reverse"} else None
    return None


def names_bound(tree: ast.AST) -> Iterator[str]:
    for node in ast.walk(tree):
        match node:
            case ast.Name(id=name, ctx=ast.Store()) | ast.arg(arg=name):
                yield name
            case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
                yield name
            case ast.ExceptHandler(name=str(name)) | ast.MatchAs(name=str(name)):
                yield name
            case ast.MatchStar(name=str(name)) | ast.MatchMapping(rest=str(name)):
                yield name
            case ast.alias():
                yield (node.asname or node.name).partition(".")[0]


def callers_in(tree: ast.AST, known: set[str]) -> set[str]:
    """`known`, and the program's own functions that call any of them, however indirectly."""
    bodies = [(name, {*_names_used(body)}) for name, body in _functions(tree)]
    callers = set(known)
    while found := {name for name, used in bodies if name not in callers and used & callers}:
        callers |= found
    return callers


def _functions(tree: ast.AST) -> Iterator[tuple[str, ast.AST]]:
    for node in ast.walk(tree):
        match node:
            case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
                yield name, node
            case ast.Assign(targets=[ast.Name(id=name)], value=ast.Lambda() as body):
                yield name, body


def _names_used(tree: ast.AST) -> Iterator[str]:
    for node in ast.walk(tree):
        match node:
            case ast.Name(id=name, ctx=ast.Load()) | ast.Call(func=ast.Attribute(attr=name)):
                yield name


def _unsupported(node: ast.AST, own: set[str], functions: Mapping[str, Tool]) -> str:
    match node:
        case ast.Await() | ast.AsyncFunctionDef() | ast.AsyncFor() | ast.AsyncWith():
            return "nothing is async here, so call tools plainly"
        case ast.Name(id=name, ctx=ast.Store()) | ast.arg(arg=name) if name == DONE_CALLS:
            return f"{DONE_CALLS} is kept for you; name the variable otherwise"
        case ast.Yield() | ast.YieldFrom() | ast.Delete():
            return "`yield` and `del` are not supported"
        case ast.Name(id="eval" | "exec" | "compile" | "open" | "input" as name):
            return "" if name in own or name in functions else f"{name}() is not available"
    return ""


def _undefined(node: ast.AST, own: set[str], functions: Mapping[str, Tool]) -> str:
    if not isinstance(node, ast.Name) or node.id in own or node.id in functions:
        return ""
    if Scope.is_builtin(node.id) or node.id == "__name__":
        return ""
    guess = nearest(node.id, [*own, *functions])
    return f"{node.id} is not defined" + (f"; did you mean {guess}" if guess else "")


def _out_of_turn(node: ast.AST, parent: ast.AST | None, callers: set[str]) -> str:
    """Forms in which the sandbox would call a tool more often than Python does, or could not."""
    match node:
        case ast.Name(id=name, ctx=ast.Load()) if name in callers:
            if not (isinstance(parent, ast.Call) and parent.func is node):
                return f"{name} can only be called, not passed on; use a loop or a list"
        case ast.Lambda() if callers & {*_names_used(node)} and not _is_a_definition(parent):
            return "a lambda that is passed on cannot call a tool; collect the results first"
        case ast.GeneratorExp(elt=element, generators=[first, *rest]) if not _uses_up(parent):
            if any(callers & {*_names_used(part)} for part in (element, *first.ifs, *rest)):
                return "a generator would make all of its calls at once; use a for loop"
    return ""


def _is_a_definition(node: ast.AST | None) -> bool:
    return isinstance(node, ast.Assign) and [*map(type, node.targets)] == [ast.Name]


def _doubtful(node: ast.AST, parent: ast.AST | None, tools: Mapping[str, Tool]) -> str:
    """Valid Python that was more likely meant as something else."""
    match node:
        case ast.Expr(value=ast.UnaryOp(op=ast.USub())):
            return "leave out the bullets"
        case ast.Expr(value=ast.Constant(value=str())) if isinstance(parent, ast.Module):
            return "leave out all prose"
        case ast.Expr(value=ast.BoolOp(op=ast.Or(), values=[ast.Call(ast.Name(name)), *_])):
            if name in tools:
                return "in a program `or` is no fallback; use try and except, or if"
    return ""


def _depth(tree: ast.AST) -> int:
    level, depth = [tree], 0
    while level := [child for node in level for child in ast.iter_child_nodes(node)]:
        depth += 1
    return depth


def _uses_up(consumer: ast.AST | None) -> bool:
    match consumer:
        case ast.Call(func=ast.Name(id=name)):
            return name in _CONSUMERS
        case ast.Call(func=ast.Attribute(attr=name)):
            return name in _CONSUMING_METHODS
    return False


def _wrong_arguments(call: ast.Call, tool: Tool) -> str:
    if any(isinstance(a, ast.Starred) for a in call.args) or any(not k.arg for k in call.keywords):
        return ""  # these are checked when the call is made
    named = {str(keyword.arg): _literal(keyword.value) for keyword in call.keywords}
    try:
        arguments = bound(tool, [*map(_literal, call.args)], named)
    except TypeError as error:
        return str(error)
    root = tool.whole_schema
    for name, value in arguments.items():
        is_checked = value is not _UNKNOWN and value is not None and tool.name != "answer"
        if is_checked and (reason := misfit(value, root.get("properties", {}).get(name), root)):
            return f"{name} of {tool.name}() {reason}"
    return ""


def _literal(node: ast.expr) -> Any:
    try:
        return ast.literal_eval(node)
    except (ValueError, TypeError, RecursionError):
        return _UNKNOWN
