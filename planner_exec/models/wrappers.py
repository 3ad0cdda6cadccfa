"""The chat models inside `bind`, `with_config`, `with_retry` and `with_fallbacks`."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from langchain_core.language_models import BaseChatModel
from langchain_core.runnables import RunnableConfig, RunnableWithFallbacks
from langchain_core.runnables.base import RunnableBindingBase
from langchain_core.runnables.config import merge_configs
from langchain_core.runnables.configurable import DynamicRunnable

from planner_exec.core.errors import InputError


@dataclass(frozen=True)
class Bound:
    chat: Any
    arguments: Mapping[str, Any] = field(default_factory=dict)
    config: RunnableConfig = field(default_factory=RunnableConfig)
    gives_way_on: tuple[type[BaseException], ...] = ()
    """The errors on which the next model is tried."""


def unwrapped(outer: Bound) -> Iterator[Bound]:
    """In the order in which they are tried. Each is metered, so none may hide another."""
    match outer.chat:
        case BaseChatModel():
            yield _with_fields_set(outer)
        case RunnableBindingBase(bound=inner, kwargs=arguments, config=config):
            arguments, config = (
                {**arguments, **outer.arguments},
                merge_configs(config, outer.config),
            )
            yield from unwrapped(replace(outer, chat=inner, arguments=arguments, config=config))
        case RunnableWithFallbacks(exceptions_to_handle=errors) as chain:
            for inner in chain.runnables:
                yield from unwrapped(replace(outer, chat=inner, gives_way_on=errors))
        case DynamicRunnable() as configurable:
            inner, config = configurable.prepare(outer.config)
            yield from unwrapped(replace(outer, chat=inner, config=config))
        case configurable if type(configurable).__name__ == "_ConfigurableModel":
            # What `init_chat_model` gives for `configurable_fields` has no public way to say this.
            yield from unwrapped(replace(outer, chat=configurable._model(outer.config)))
        case other:
            kind = type(other).__name__
            raise InputError(f"a model is a name or a LangChain chat model, not {kind}")


def _with_fields_set(bound: Bound) -> Bound:
    """A bound cap, model or tier must be where the meter looks for it."""
    if "tools" in bound.arguments:
        raise InputError("the model has tools bound to it; give them to the Task instead")
    fields = type(bound.chat).model_fields
    names = {alias: name for name, f in fields.items() for alias in (name, f.alias)}
    changes = {names[key]: value for key, value in bound.arguments.items() if key in names}
    rest = {key: value for key, value in bound.arguments.items() if key not in names}
    if rest and "model_kwargs" in fields:
        changes["model_kwargs"], rest = {**bound.chat.model_kwargs, **rest}, {}
    chat = bound.chat.model_copy(update=changes) if changes else bound.chat
    return replace(bound, chat=chat, arguments=rest)
