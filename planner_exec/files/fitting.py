"""Fits what was written to a model, led by the types of the model's fields."""

import json
import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, NamedTuple, TypeVar, Union, get_args, get_origin

from pydantic import BaseModel, Field, ValidationError

from planner_exec.core.errors import InputError, unknown
from planner_exec.files.slips import remedy_for
from planner_exec.files.spelling import clean_name, clean_prose, folded
from planner_exec.files.tree import Bare, Entries, Node, excerpt

Model = TypeVar("Model", bound=BaseModel)
Name = Annotated[str, Field(min_length=1)]
Steps = tuple[str, ...]

_TRUTH = dict.fromkeys(("true", "yes", "on", "1", "はい"), True) | dict.fromkeys(
    ("false", "no", "off", "0", "いいえ"), False
)
_JSON_SCALAR = re.compile(r"true|false|-?(0|[1-9][0-9]{0,99})(\.[0-9]+)?(e[-+]?[0-9]{1,2})?")
_COMMA = "inside {...}, put text that holds a comma in quotes, and a list in [...]"
_SURROGATE = re.compile("[\ud800-\udfff]")


class _Field(NamedTuple):
    key: str
    annotation: Any


def fit(
    model: type[Model], node: Node, names: frozenset[str] = frozenset(), path: Steps = ()
) -> Model:
    """`names` are the fields that hold a name although their type is plain `str`."""
    entries, fields = node.value, _fields(model, names)
    if not isinstance(entries, Entries):
        main_key = getattr(model, "main_key", None)  # which can be given without the others
        keyed = re.match("(.+?)[:：]", entries) if isinstance(entries, Bare) else None
        if main_key is None or (keyed and folded(keyed[1]) in fields):
            raise _expected("keys and values", node, path)
        entries = Entries([(node._replace(value=main_key), node)])
    written: dict[str, Node] = {}
    values = {}
    for text, key, child in _entries(entries, path):
        field = fields.get(folded(text))
        if field is None:
            is_cut_off = child.value is None and key.line in (k.line for k in written.values())
            raise key.fault(
                _unknown_key(text, fields, is_cut_off and isinstance(key.value, Bare)), path
            )
        if field.key in written:
            raise _repeated(field.key, written[field.key], key, path)
        written[field.key] = key
        value = _fitted(field.annotation, child, names, (*path, repr(field.key)))
        if value is not None:
            values[field.key] = value
    try:
        return model.model_validate(values)
    except ValidationError as error:
        raise _invalid(error, node, written, path) from error


def _unknown_key(text: str, fields: dict[str, _Field], follows_a_comma: bool) -> str:
    remedy = remedy_for(text)
    if follows_a_comma and not remedy:
        remedy = _COMMA
    if remedy:
        return f"unknown key {excerpt(text)!r}; {remedy}"
    return unknown("key", excerpt(text), dict.fromkeys(field.key for field in fields.values()))


@cache
def _fields(model: type[BaseModel], names: frozenset[str]) -> dict[str, _Field]:
    """By each folded spelling of their keys."""
    fields = {}
    for name, info in model.model_fields.items():
        is_name = name in names and info.annotation is str
        annotation = Name if is_name else info.rebuild_annotation()
        field = _Field(info.alias or name, annotation)
        fields[folded(name)] = fields[folded(field.key)] = field
    for spelling, key in getattr(model, "other_spellings", {}).items():
        if folded(key) in fields:
            fields.setdefault(folded(spelling), fields[folded(key)])
    return fields


def located(model: Any, node: Node, place: Sequence[str | int]) -> tuple[Node, Steps]:
    """What was written at a place given by fields' names and positions, or the nearest to it."""
    path: Steps = ()
    for step in place:
        if isinstance(step, int):
            children = node.value if isinstance(node.value, list) else [node]
            node = [child for child in children if child.value not in (None, "")][step]
            is_lone_text = model is None and len(children) == 1
            path = path if is_lone_text else _element_path(model, node, step + 1, path)
            continue
        if model is None:  # one of the names under a key
            keys = (key for key, _ in _named(node) if clean_name(str(key.value)) == step)
            return next(keys, node), path
        fields = _fields(model, frozenset())
        field = fields[folded(step)]
        pairs = node.value.pairs if isinstance(node.value, Entries) else []
        found = (child for key, child in pairs if fields.get(folded(str(key.value))) == field)
        node, path = next(found, node), (*path, repr(field.key))
        model = _model_in(field.annotation)
    return node, path


def _model_in(annotation: Any) -> Any:
    inner = map(_model_in, get_args(annotation))
    return annotation if _is_model(annotation) else next(filter(None, inner), None)


def _fitted(annotation: Any, node: Node, names: frozenset[str], path: Steps) -> Any:
    """The value in the form that its type wants, or None if it is as good as absent."""
    if node.value is None:
        return None
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        if arguments[0] is str:  # The format constrains names, and never prose.
            return clean_name(_text(node, path)) or None
        return _fitted(arguments[0], node, names, path)
    if annotation is str:
        return clean_prose(_text(node, path))
    if isinstance(node.value, str) and not node.value.strip():
        return None
    if annotation is bool:
        return _truth(node, path)
    if annotation is int and isinstance(node.value, str):
        return clean_name(node.value)
    if origin is Literal and isinstance(node.value, str | bool):
        choices, word = {folded(str(choice)): choice for choice in arguments}, str(node.value)
        return choices.get(
            folded(word).removesuffix(".0"), word if isinstance(node.value, str) else node.value
        )
    if origin is dict and get_origin(arguments[0]) is Annotated:
        return _by_name(arguments[1], node, names, path)
    if origin in (Union, UnionType) and len(kinds := set(arguments) - {NoneType}) == 1:
        return _fitted(kinds.pop(), node, names, path)
    if origin is list or (origin is tuple and arguments[-1] is ...):
        return _elements(arguments[0], node, names, path)
    if _is_model(annotation):
        return fit(annotation, node, names, path)
    return _free_form(node, path)


def _elements(annotation: Any, node: Node, names: frozenset[str], path: Steps) -> list[Any]:
    children = node.value if isinstance(node.value, list) else [node]
    fitted = (
        _fitted(annotation, child, names, _element_path(annotation, child, position, path))
        for position, child in enumerate(children, 1)
    )
    return [value for value in fitted if value is not None]


def _by_name(annotation: Any, node: Node, names: frozenset[str], path: Steps) -> dict[str, Any]:
    """Names with a text each. A plain list of names has no texts."""
    keys: dict[str, Node] = {}
    values = {}
    line_of_text = 0
    for key, child in _named(node):
        name = clean_name(_text(key, path))
        if child.value is not None:
            line_of_text = child.line
        elif key.line == line_of_text and isinstance(node.value, Entries):
            raise key.fault(f"{excerpt(name)!r} has nothing after it; {_COMMA}", path)
        if name in keys:
            raise _repeated(name, keys[name], key, path)
        if isinstance(child.value, bool):
            child = child._replace(value=json.dumps(child.value))
        keys[name], values[name] = key, _fitted(annotation, child, names, path) or ""
    return values


def _named(node: Node) -> Iterator[tuple[Node, Node]]:
    for child in node.value if isinstance(node.value, list) else [node]:
        if isinstance(child.value, Entries):
            yield from child.value.pairs
        else:
            yield child, child._replace(value=None)


def _element_path(annotation: Any, node: Node, position: int, path: Steps) -> Steps:
    """Speaks as a designer would: object 'tank', reaction 2."""
    if not _is_model(annotation):
        return (*path, f"entry {position}")
    noun = re.split("(?=[A-Z])", annotation.__name__)[-1].lower()
    for key, value in node.value.pairs if isinstance(node.value, Entries) else ():
        is_name = isinstance(key.value, str) and folded(key.value) in ("name", "名前")
        if is_name and isinstance(value.value, str) and (name := clean_name(value.value)):
            return (*path[:-1], f"{noun} {excerpt(name)!r}")
    return (*path[:-1], f"{noun} {position}")


def _is_model(annotation: Any) -> bool:
    is_class = isinstance(annotation, type) and get_origin(annotation) is None
    return is_class and issubclass(annotation, BaseModel)


def _text(node: Node, path: Steps) -> str:
    match node.value:
        case str(text) if _SURROGATE.search(text):
            raise node.fault("the text holds half of a surrogate pair", path)
        case str(text):
            return str(text)
        case []:
            return ""
        case [Node(str()) as only]:
            return _text(only, path)
    raise _expected("one piece of text", node, path)


def _truth(node: Node, path: Steps) -> bool:
    if isinstance(node.value, bool):
        return node.value
    if isinstance(node.value, str) and (word := clean_name(node.value).lower()) in _TRUTH:
        return _TRUTH[word]
    raise _expected("true or false", node, path)


def _free_form(node: Node, path: Steps) -> Any:
    """Plain data, for a field that leaves its shape to someone else."""
    match node.value:
        case Bare(""):
            return None
        case Bare() as word if _JSON_SCALAR.fullmatch(word.lower()):
            return json.loads(word.lower())
        case str():
            return unicodedata.normalize("NFC", _text(node, path))
        case list(children):
            return [_free_form(child, path) for child in children]
        case Entries() as entries:
            keys: dict[str, Node] = {}
            values = {}
            for text, key, child in _entries(entries, path):
                if text in keys:
                    raise _repeated(text, keys[text], key, path)
                keys[text], values[text] = key, _free_form(child, (*path, repr(excerpt(text))))
            return values
    return node.value


def _entries(entries: Entries, path: Steps) -> Iterator[tuple[str, Node, Node]]:
    for key, value in entries.pairs:
        if not isinstance(key.value, str):
            raise _expected("a key", key, path)
        yield _text(key, path), key, value


def _expected(wanted: str, node: Node, path: Steps) -> InputError:
    match node.value:
        case str(text):
            remedy = remedy_for(text) if isinstance(text, Bare) else None
            found = repr(excerpt(text)) + (f"; {remedy}" if remedy else "")
        case list():
            found = "a list"
        case Entries():
            found = "keys and values"
        case constant:
            found = json.dumps(constant)
    return node.fault(f"expected {wanted}, found {found}", path)


def _repeated(name: str, first: Node, second: Node, path: Steps) -> InputError:
    where = f"on line {first.line}" + (f" of {first.file}" if first.file != second.file else "")
    return second.fault(f"the key {excerpt(name)!r} is given twice, first {where}", path)


def _invalid(
    error: ValidationError, node: Node, written: dict[str, Node], path: Steps
) -> InputError:
    first = error.errors()[0]
    cause = first["msg"].removeprefix("Value error, ")
    if not first["loc"]:
        return node.fault(cause, path)
    key, *inner = first["loc"]
    place = written.get(str(key), node)
    if first["type"] == "missing" and not inner:
        return place.fault(f"{key!r} is {'empty' if key in written else 'missing'}", path)
    if first["type"] == "too_short":
        cause = f"expected a list of {first['ctx']['min_length']} or more"
    steps = (f"entry {step + 1}" if isinstance(step, int) else repr(step) for step in inner)
    return place.fault(cause, (*path, repr(key), *steps))
