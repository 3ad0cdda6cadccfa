"""A JSON or YAML file as dicts, lists and text, for a format that checks its own shape."""

from pathlib import Path
from typing import Any

from planner_exec.files.json_syntax import read_json
from planner_exec.files.reading import read_text
from planner_exec.files.tree import Entries, Node, excerpt, fault


def read_plain(path: Path) -> Any:
    """Values stay as written: 1.50 is not 1.5, and in YAML `no` and `null` are text."""
    file = str(path)
    try:
        if path.exists() and not path.is_file():
            raise fault(file, None, "not a file")
        text = read_text(path)
    except OSError as error:
        raise fault(file, None, error.strerror or str(error)) from error
    if path.suffix.lower() == ".json":
        return _plain(read_json(text, file, verbatim=True))
    # Imported here, so that loading JSON does not pay for it.
    from planner_exec.files.yaml_syntax import read_yaml

    return _plain(read_yaml(text, file, verbatim=True))


def _plain(node: Node) -> Any:
    match node.value:
        case str(text):
            return str(text)
        case list(children):
            return [_plain(child) for child in children]
        case Entries(pairs):
            mapping = {}
            for key, value in pairs:
                if not isinstance(name := _plain(key), str):
                    raise key.fault("a key must be text")
                if name in mapping:
                    raise key.fault(f"the key {excerpt(name)!r} is there twice")
                mapping[name] = _plain(value)
            return mapping
    return node.value
