"""Finds where a Python file changes a variable, so that its literal is not taken for the truth."""

import ast
from collections import defaultdict

_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
_MUTATORS = frozenset(
    {"append", "extend", "insert", "remove", "pop", "clear", "sort", "reverse"}
    | {"update", "setdefault", "popitem"}
)


def statements_run(module: ast.Module) -> list[ast.AST]:
    """Every node of the top-level code, and of the functions that its statements call outright.

    Other functions are left out: a game changes its objects while it is played.
    """
    functions = {node.name: node for node in module.body if isinstance(node, _FUNCTIONS)}
    code = _own_nodes(module.body)
    for statement in module.body:
        match statement:
            case ast.Expr(ast.Call(ast.Name(name))) if name in functions:
                code += _without_locals(functions.pop(name))
    return code


def changes(code: list[ast.AST], variable: ast.Name) -> list[int]:
    """The lines, other than that of `variable`, that rebind it or alter what it holds."""
    holders = _holders(code, variable.id)
    declared = {id(n.target) for n in code if isinstance(n, ast.AnnAssign) and n.value is None}
    lines = []
    for node in code:
        match node:
            case ast.Name(variable.id, ast.Store()) if node is not variable:
                changed = id(node) not in declared
            case ast.Subscript(owner, _, ast.Store() | ast.Del()) | ast.AugAssign(owner):
                changed = _root(owner) in holders
            case ast.Call(ast.Attribute(owner, method)) if method in _MUTATORS:
                changed = _root(owner) in holders
            case _:
                continue
        if changed:
            lines.append(node.lineno)
    return sorted(lines)


def _own_nodes(body: list[ast.stmt]) -> list[ast.AST]:
    nodes: list[ast.AST] = [*body]
    for node in nodes:
        if not isinstance(node, (*_FUNCTIONS, ast.ClassDef, ast.Lambda)):
            nodes.extend(ast.iter_child_nodes(node))
    return nodes


def _without_locals(function: ast.FunctionDef | ast.AsyncFunctionDef) -> list[ast.AST]:
    """The function's nodes, its local variables renamed so as not to pass for the module's."""
    nodes = _own_nodes(function.body)
    names = [node for node in nodes if isinstance(node, ast.Name)]
    local = {name.id for name in names if isinstance(name.ctx, ast.Store)}
    local |= {node.arg for node in ast.walk(function.args) if isinstance(node, ast.arg)}
    local -= {name for node in nodes if isinstance(node, ast.Global) for name in node.names}
    for name in names:
        if name.id in local:
            name.id = f"{function.name}.{name.id}"
    return nodes


def _holders(code: list[ast.AST], variable: str) -> set[str]:
    """The variable and the names given to its parts, as by `for thing in object_definitions`."""
    parts = defaultdict(list)
    for node in code:
        match node:
            case ast.For(ast.Name(name), source) | ast.Assign([ast.Name(name)], source):
                parts[_root(source)].append(name)
    holders = [variable]
    for holder in holders:
        holders.extend(parts.pop(holder, []))
    return set(holders)


def _root(expression: ast.expr) -> str | None:
    while isinstance(expression, ast.Subscript):
        expression = expression.value
    return expression.id if isinstance(expression, ast.Name) else None
