"""What a check says, kept so that a report can say it again in a game's language and words."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from importlib.resources import files
from typing import Any

from planner_exec.core.environment import Action
from planner_exec.core.notation import written


class Message(str):
    """As text, it is what `check` prints."""

    key: str
    values: Mapping[str, Any]
    """Other messages, actions, or what reads the same in any language. A list has `parts`."""

    def worded(self, language: str, action: Callable[[Action], str]) -> str:
        def said(value: object) -> object:
            if isinstance(value, Message):
                return value.worded(language, action)
            return action(value) if isinstance(value, Action) else value

        return _filled(phrases()[self.key][language == "ja"], self.values, said)


@cache
def phrases() -> dict[str, Sequence[str]]:
    import yaml  # here, so that loading a sound JSON stage does not pay for it

    text = (files(__package__) / "messages.yaml").read_bytes()
    return dict(yaml.load(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader)))


def say(key: str, /, **values: object) -> Message:
    english, _, *printed = phrases()[key]
    message = Message(_filled(printed[0] if printed else english, values, _printed))
    message.key, message.values = key, values
    return message


def named(name: str) -> Message:
    return say("name", name=name)


def joined(parts: Iterable[object], separator: str = "comma") -> Message:
    return say(separator, parts=[*parts])


def some(parts: Iterable[str | Action], limit: int = 12) -> Message:
    """A list, cut off where it would bury the rest."""
    unique = [*{_printed(part): part for part in parts}.values()]
    shown, more = joined(unique[:limit]), len(unique) - limit
    return say("and more", shown=shown, n=more) if more > 0 else shown


def _printed(value: object) -> object:
    return written(value) if isinstance(value, Action) else value


def _filled(phrase: str, values: Mapping[str, Any], said: Callable[[object], object]) -> str:
    if "parts" in values:
        return phrase.join(str(said(part)) for part in values["parts"])
    return phrase.format(**{name: said(value) for name, value in values.items()})
