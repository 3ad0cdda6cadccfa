"""Python source that assigns data among other code. It is parsed, never run."""

import ast
import re
import warnings
from itertools import islice
from typing import NamedTuple

from planner_exec.files.limits import MAX_VALUES, TOO_DEEP, TOO_MANY, Tally
from planner_exec.files.python_changes import changes, statements_run
from planner_exec.files.tree import Bare, Entries, Node, excerpt, fault

_ROUGH_TOKEN = re.compile(r""""(?:[^"\\\n]++|\\.)*+"?|'(?:[^'\\\n]++|\\.)*+'?|\w+|[\[({]""")


class Variables(NamedTuple):
    """Those to take from a file. With none, the whole file must be one literal."""

    lists: tuple[str, ...] = ()
    texts: tuple[str, ...] = ()

    def are_assigned_in(self, text: str) -> bool:
        assignments = (rf"^{name} *(:[\w\[\], .]+)?=" for name in self.lists)
        return any(re.search(assignment, text, re.MULTILINE) for assignment in assignments)


NO_VARIABLES = Variables()


def read_python(text: str, file: str, variables: Variables) -> Node:
    module = _parse(text, file)
    literals = _Literals(text, file)
    match module.body:
        case [ast.Expr(ast.List() | ast.Dict() as whole)]:
            return literals.node(whole, ())
    if variables == NO_VARIABLES:
        raise fault(file, None, "expected one list or dict, and no other code")
    code = statements_run(module)
    pairs = []
    for name in (*variables.lists, *variables.texts):
        assignments = _assignments(code, name)
        if not assignments or (name in variables.texts and not _may_be_text(assignments[0][1])):
            continue
        target, value = assignments[0]
        for line in changes(code, target):
            cause = f"{name} is assigned on line {target.lineno} and assigned again or changed here"
            raise fault(file, line, f"{cause}; write it as one literal, since the file is not run")
        pairs.append((Node(name, file, target.lineno), literals.node(value, (name,))))
    if not pairs:
        raise fault(file, None, f"no top-level assignment to {' or '.join(variables.lists)}")
    return Node(Entries(pairs), file, 1)


def _parse(text: str, file: str) -> ast.Module:
    # A syntax tree takes hundreds of bytes a token, so they are counted before it is built.
    if any(islice(_ROUGH_TOKEN.finditer(text), MAX_VALUES, None)):
        raise fault(file, None, TOO_MANY)
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text)
    except SyntaxError as error:
        cause = TOO_DEEP if "too many nested" in error.msg else f"not valid Python: {error.msg}"
        raise fault(file, error.lineno, cause) from error
    except ValueError as error:
        raise fault(file, None, f"not valid Python: {error}") from error
    except (RecursionError, MemoryError) as error:  # The parser's two words for deep nesting.
        raise fault(file, None, TOO_DEEP) from error


def _assignments(code: list[ast.AST], name: str) -> list[tuple[ast.Name, ast.expr]]:
    found: list[tuple[ast.expr, ast.expr]] = []
    for node in code:
        match node:
            case ast.Assign(targets, value):
                found += [(target, value) for target in targets]
            case ast.AnnAssign(target, _, ast.expr() as value):
                found.append((target, value))
    named = [(t, value) for t, value in found if isinstance(t, ast.Name) and t.id == name]
    return sorted(named, key=lambda assignment: assignment[0].lineno)


def _may_be_text(value: ast.expr) -> bool:
    """A game's own code may use the same name for a table of its state."""
    return not isinstance(value, ast.Dict | ast.List | ast.Set | ast.DictComp | ast.ListComp)


class _Literals:
    def __init__(self, text: str, file: str) -> None:
        self.text = text
        self.file = file
        self.tally = Tally(file)

    def node(self, source: ast.expr, path: tuple[str, ...], depth: int = 0) -> Node:
        depth += isinstance(source, ast.List | ast.Tuple | ast.Dict)
        self.tally.add(source.lineno, depth)
        return Node(self._value(source, path, depth), self.file, source.lineno)

    def _value(
        self, source: ast.expr, path: tuple[str, ...], depth: int
    ) -> str | bool | list[Node] | Entries | None:
        match source:
            case ast.Constant(str() | bool() | None as value):
                return value
            case ast.Constant(int() | float() as number) if number < 1e100:
                return Bare(number)
            case ast.UnaryOp(ast.USub(), ast.Constant(int() | float() as number)) if number < 1e100:
                return Bare(-number)
            case ast.List(elements) | ast.Tuple(elements):
                return [
                    self.node(element, (*path, f"entry {position}"), depth)
                    for position, element in enumerate(elements, 1)
                ]
            case ast.Dict(keys, values) if all(keys):
                pairs = []
                for key_source, value_source in zip(filter(None, keys), values, strict=True):
                    key = self.node(key_source, path, depth)
                    step = [repr(excerpt(key.value))] if isinstance(key.value, str) else []
                    pairs.append((key, self.node(value_source, (*path, *step), depth)))
                return Entries(pairs)
        line = self.text.split("\n")[source.lineno - 1].encode()
        end = source.end_col_offset if source.end_lineno == source.lineno else None
        written = excerpt(line[source.col_offset : end].decode(errors="replace"))
        cause = f"{written} is not a literal; write the value out, since the file is not run"
        raise fault(self.file, source.lineno, cause, path)
