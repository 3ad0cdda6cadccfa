"""From what the user names to a model that can be called."""

import os
from urllib.parse import urlsplit

from langchain_core.language_models import BaseChatModel

from planner_exec.errors import InputError, nearest
from planner_exec.models.chat import Model
from planner_exec.models.offline import OfflinePlayer
from planner_exec.models.prices import listed_price

ModelChoice = str | BaseChatModel


def open_model(choice: ModelChoice, *, seed: int, base_url: str | None, timeout: float) -> Model:
    if isinstance(choice, BaseChatModel):
        name = _name_of(choice)
        return Model(name, choice, listed_price(name))
    if not isinstance(choice, str):
        raise InputError(
            f"a model is a name or a LangChain chat model, not {type(choice).__name__}"
        )
    match choice.partition(":"):
        case ("offline", "", ""):
            return Model(choice, OfflinePlayer(seed=seed), free=True)
        case ("openai", ":", name) if name:
            return Model(choice, _openai(name, base_url, timeout), listed_price(name))
    raise InputError(f"unknown model {choice!r}; {_advice(choice)}")


def _name_of(chat: BaseChatModel) -> str:
    names = (getattr(chat, field, None) for field in ("model_name", "model", "model_id"))
    return next((name for name in names if name and isinstance(name, str)), type(chat).__name__)


def _advice(choice: str) -> str:
    kind, _, name = choice.partition(":")
    guess = nearest(kind, ["offline", "openai"])
    if guess == "offline":
        return "did you mean 'offline'?"
    if guess and name:
        return f"did you mean '{guess}:{name}'?"
    if not name and listed_price(choice):
        return f"did you mean 'openai:{choice}'?"
    return "use offline or openai:NAME"


def _openai(name: str, base_url: str | None, timeout: float) -> BaseChatModel:
    url = base_url or os.environ.get("OPENAI_BASE_URL") or os.environ.get("OPENAI_API_BASE")
    key = os.environ.get("OPENAI_API_KEY")
    if url and not _is_web_address(url):
        raise InputError("the base URL must look like http://HOST:PORT/v1")
    if not key and not url:
        raise InputError(
            f"openai:{name} needs a key: set OPENAI_API_KEY, or give the base URL of a local server"
        )

    from langchain_openai import ChatOpenAI  # slow to import, and the offline player needs none
    from pydantic import SecretStr

    return ChatOpenAI(
        model=name,
        base_url=url,
        api_key=SecretStr(key or "unused"),
        timeout=timeout,
        max_retries=0,  # the meter retries, so that every attempt is counted
        use_responses_api=False if url else None,  # few compatible servers offer it
    )


def _is_web_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
