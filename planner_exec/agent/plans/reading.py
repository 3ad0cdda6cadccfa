"""A model's reply, understood whole before any of it runs: as steps, as JSON or as a program."""

import ast
import re
import warnings
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field

from planner_exec.agent.plans.calls import CallReader
from planner_exec.agent.plans.model import DESCRIBE, RECALL, Call, Plan, PlanStep
from planner_exec.agent.plans.parsing import StepParser, excerpt
from planner_exec.agent.programs.checking import Scope, problems_in
from planner_exec.core.declarations import python_name
from planner_exec.core.environment import ANSWER, View

LONGEST_REPLY = 200_000  # characters

_TAG = "(?:think|thinking|thought|reasoning)"
# Some chat templates open the thought in the prompt, so that the reply only closes it.
_THOUGHT = re.compile(
    rf"\A\s*<{_TAG}>.*?</{_TAG}>|\A.*?(?:^[ \t]*</{_TAG}>|</{_TAG}>[ \t]*$)", re.S | re.M | re.I
)
_OPEN_THOUGHT = re.compile(rf"^[ \t]*<{_TAG}>", re.MULTILINE | re.IGNORECASE)
_FENCE = re.compile(r"^[ \t]*```[\w+-]*[ \t]*$", re.MULTILINE)
_HEADING = re.compile(r"[*#\s]*(?:(?:plan|steps|program|code)\**:?\**)?\s*", re.IGNORECASE)
_LABELLED_STEP = re.compile(r"^[ \t]*#E?\d+[ \t]*=", re.MULTILINE)
_LOOKS_LIKE_CODE = re.compile(
    r"^(?:(?:if|elif|else|for|while|try|except|def|with)\b.*:\s*$|import \w|print\(|\w+ = )", re.M
)


@dataclass(frozen=True)
class Rules:
    strict: bool = False
    """Calls may have side effects, so anything doubtful refuses the whole reply."""
    programs: bool = False
    results: Collection[str] | None = None
    """Where long results are given names, such as `@result1`: those given so far."""
    scope: Scope = field(default_factory=Scope)
    prose_answers: bool = False
    """A reply that is only words is the answer."""


FORGIVING = Rules()


def parse_plan(
    reply: str,
    view: View,
    rules: Rules = FORGIVING,
    *,
    cut_off: bool = False,
    names: Sequence[str] | None = None,
) -> Plan:
    """`names` are those that the plan was written among, if not the view's."""
    if len(reply) > LONGEST_REPLY:
        return Plan(problems=[f"The reply is longer than {LONGEST_REPLY:,} characters."])
    while (thought := _THOUGHT.match(reply)) and thought.end():
        if rules.strict and not _is_only_a_thought(thought):
            break
        reply = reply[thought.end() :]
        if not _OPEN_THOUGHT.match(reply.lstrip()):
            break
    unclosed = _OPEN_THOUGHT.search(reply)
    if rules.prose_answers and not (cut_off or unclosed) and _is_only_words(reply, view, rules):
        return _answering(reply.strip(), view)
    calls = CallReader(view, names, strict=rules.strict, results=rules.results)
    plan = _read(reply[: unclosed.start()] if unclosed else reply, view, calls, rules)
    if cut_off:
        plan.problems.append("The reply reached the output limit and was cut off. Be brief.")
    elif unclosed:
        plan.problems.append("The reply has a thought that is never closed, or comes after a step.")
    elif not (plan.steps or plan.program or plan.recalls or plan.problems):
        plan.problems.append("The reply holds no step, and the task is not finished.")
    if rules.strict:
        plan.problems += [f"`{text}` is no step. Leave out all prose." for text in plan.remarks]
    return (
        Plan(problems=plan.problems) if plan.problems and (rules.strict or plan.program) else plan
    )


def _is_only_words(reply: str, view: View, rules: Rules) -> bool:
    """Nothing in it could be meant to run: it calls no function, and is no program."""
    tools = (*view.callable_tools, RECALL, DESCRIBE)
    names = "|".join(re.escape(n) for tool in tools for n in {tool.name, python_name(tool.name)})
    called = (
        rf"(?<![A-Za-z0-9_])(?:{names})[(\[（]|[\"'](?:tool|name)[\"']\s*:\s*[\"'](?:{names})\b"
    )
    if not reply.strip() or re.search(called, reply):
        return False
    code = _unfenced(reply)[0]
    if not _is_python(code):
        return not _LOOKS_LIKE_CODE.match(code)
    tree = _python(code)
    does = ast.Call | ast.Assign | ast.AugAssign | ast.FunctionDef | ast.Import | ast.ImportFrom
    is_a_variable = code.strip() in rules.scope.variables
    return not (is_a_variable or not tree.body or any(isinstance(n, does) for n in ast.walk(tree)))


def _answering(text: str, view: View) -> Plan:
    tool = view.tool(ANSWER.name)
    assert tool
    value = (_unfenced(text)[0] or text) if tool.schema else text
    return Plan([PlanStep(1, (Call(tool, (value,)),), f"{ANSWER.name}({value!r})")])


def _is_only_a_thought(match: re.Match[str]) -> bool:
    """The tag may stand in a string or a comment, or a thought may open after some steps."""
    opening = _OPEN_THOUGHT.search(match[0])
    if opening:
        return not match[0][: opening.start()].strip()
    return not _is_python(_unfenced(match.string)[0] or match.string)


def _read(reply: str, view: View, calls: CallReader, rules: Rules) -> Plan:
    parser = StepParser(calls, strict=rules.strict)
    if not (rules.strict or rules.programs):
        return parser.read(reply)
    code, doubt = _unfenced(reply)
    if doubt:
        return Plan(problems=[doubt]) if rules.strict else parser.read(reply)
    try:
        tree = _python(code)
    except SyntaxError as error:
        plan = parser.read(code)
        if rules.programs and (plan.problems or plan.remarks) and _LOOKS_LIKE_CODE.search(code):
            return Plan(problems=[f"SyntaxError in line {error.lineno}: {error.msg}"])
        return plan
    statements = [_only_call(statement) for statement in tree.body]
    if _LABELLED_STEP.search(code) and _has_labelled_steps(code, tree):
        return parser.read(code)
    if not _is_a_program(tree, code, view, rules.scope):
        is_literal = statements and all(call and _is_literal(call) for call in statements)
        return (
            parser.read_calls([*filter(None, statements)], code)
            if is_literal
            else parser.read(code)
        )
    if not rules.programs:
        return parser.read(code)
    return Plan(program=code, problems=[*problems_in(tree, view, rules.scope)])


def _unfenced(reply: str) -> tuple[str, str]:
    """The text inside a code fence, or why it cannot be taken as the plan."""
    fences = [*_FENCE.finditer(reply)]
    if not fences or _is_python(reply):  # a fence may stand inside a string
        return reply.strip("\n"), ""
    first, last = fences[0], fences[-1]
    inside = reply[first.end() : last.start() if last is not first else None].strip("\n")
    outside = [reply[: first.start()], reply[last.end() :] if last is not first else ""]
    if prose := [text for text in outside if not _HEADING.fullmatch(text)]:
        return "", f"`{excerpt(prose[0])}` is no step. Leave out all prose."
    if len(fences) > 2 and not _is_python(inside):
        return "", "The reply has more than one block of code."
    return inside, ""


def _python(code: str) -> ast.Module:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(code.strip())
    except (ValueError, RecursionError, MemoryError) as error:
        raise SyntaxError("it is nested too deeply, or is not text", ("", 1, 0, "")) from error


def _is_python(code: str) -> bool:
    try:
        return bool(_python(code))
    except SyntaxError:
        return False


def _has_labelled_steps(code: str, tree: ast.Module) -> bool:
    """To Python, `#E1 = f(x)` is a comment. One that is inside a statement is part of a string."""
    inside = {n for s in tree.body for n in range(s.lineno + 1, (s.end_lineno or 0) + 1)}
    strings = {
        number
        for node in ast.walk(tree)
        if isinstance(node, ast.Constant | ast.JoinedStr)
        for number in range(node.lineno + 1, (node.end_lineno or 0) + 1)
    }
    lines = enumerate(code.strip().split("\n"), 1)
    return any(_LABELLED_STEP.match(line) and n not in inside & strings for n, line in lines)


def _is_a_program(tree: ast.Module, code: str, view: View, scope: Scope) -> bool:
    """A list of calls is read as steps, in which a bare word is text, unless it computes."""
    if len(tree.body) == 1 and isinstance(only := tree.body[0], ast.Expr):
        if isinstance(only.value, ast.Dict | ast.List | ast.Constant):
            return False  # JSON, or prose
        if isinstance(only.value, ast.Name):
            return only.value.id in scope.variables
    callables = {"print", DESCRIBE.name, *scope.variables}
    tools = {tool.name for tool in view.callable_tools}
    for statement in tree.body:
        calls = [*_alternatives(statement)]
        if not calls:
            return True
        for call in calls:
            assert isinstance(call.func, ast.Name)
            arguments = [*call.args, *(keyword.value for keyword in call.keywords)]
            is_spread = any(keyword.arg is None for keyword in call.keywords)
            if call.func.id in callables or is_spread:
                return True
            if any(_computes(argument, tools, scope) for argument in arguments):
                return True
    return False


def _alternatives(statement: ast.stmt) -> Iterator[ast.Call]:
    """The calls of `f(x)` or of `f(x) or g(y)`, and none of any other statement."""
    value = statement.value if isinstance(statement, ast.Expr) else None
    is_either = isinstance(value, ast.BoolOp) and isinstance(value.op, ast.Or)
    parts = value.values if isinstance(value, ast.BoolOp) and is_either else [value]
    calls = [p for p in parts if isinstance(p, ast.Call) and isinstance(p.func, ast.Name)]
    yield from calls if len(calls) == len(parts) else ()


def _only_call(statement: ast.stmt) -> ast.Call | None:
    calls = [*_alternatives(statement)]
    return calls[0] if len(calls) == 1 else None


def _computes(argument: ast.expr, tools: Collection[str], scope: Scope) -> bool:
    if isinstance(argument, ast.Name) and scope.has_run_programs:
        return True  # more likely a variable that was never set than a bare word
    for node in ast.walk(argument):
        match node:
            case ast.Name(id=name) if name in scope.variables:
                return True
            case ast.Call(func=ast.Name(id=name)) if name in tools or scope.is_builtin(name):
                return True
            case (
                ast.Call(func=ast.Attribute())
                | ast.JoinedStr()
                | ast.Starred()
                | ast.comprehension()
            ):
                return True
            case ast.Subscript():
                return True
            # Of bare words, as in `answer(it is done)`, these are prose.
            case ast.IfExp() | ast.Compare() | ast.BoolOp() if _has_no_words(node):
                return True
            case ast.BinOp(op=ast.Mult() | ast.Add() | ast.Pow()) if _has_no_words(node):
                return True
            # `12 - 3` is arithmetic, and `2024-11-15` is a date.
            case ast.BinOp(left=ast.Constant() as left, right=ast.Constant() as right):
                if isinstance(left.value, str) or right.col_offset - (left.end_col_offset or 0) > 2:
                    return True
    return False


def _has_no_words(node: ast.AST) -> bool:
    return not any(isinstance(part, ast.Name) for part in ast.walk(node))


def _is_literal(call: ast.Call) -> bool:
    try:
        for argument in (*call.args, *(keyword.value for keyword in call.keywords)):
            ast.literal_eval(argument)
    except (ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
        return False
    return True
