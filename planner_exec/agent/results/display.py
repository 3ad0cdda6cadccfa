"""Wording and markup that every report shares."""

from functools import cache
from typing import TYPE_CHECKING

from planner_exec.core.notation import observation, written
from planner_exec.core.usage import Counter, Usage

if TYPE_CHECKING:
    from jinja2 import Environment

_PHRASES = {
    "en": {
        "unknown": "unknown",
        "player": "Player: {}. {}",
        "offline": ", a heuristic that shows how cost grows, not how well a language model plays",
        "relay": "; only visible text is counted, not hidden reasoning",
        "provider": "Tokens are the provider's counts.",
        "tiktoken": "Tokens were counted with tiktoken (o200k_base).",
        "estimate": "Tokens are estimates, as tiktoken's vocabulary was not found: "
        "install the offline extra.",
    },
    "ja": {
        "unknown": "不明",
        "player": "プレイヤー：{}。{}",
        "offline": "（費用の増え方を示すための簡単な規則で、言語モデルの実力は表しません）",
        "relay": "（数えたのは見える文章だけで、内部の推論は含みません）",
        "provider": "トークン数は提供元の集計です。",
        "tiktoken": "トークン数は tiktoken（o200k_base）で数えました。",
        "estimate": "tiktoken の語彙が見つからないため、トークン数は推定です。"
        "extra の offline をインストールしてください。",
    },
}


def dollars(cost: float | None, language: str = "en") -> str:
    if cost is None:
        return _PHRASES[language]["unknown"]
    return f"${cost:.4f}" if cost >= 0.001 or not cost else f"${cost:.6f}"


def player_note(model: str, counted_by: Counter, language: str = "en") -> str:
    phrases = _PHRASES[language]
    if model == "offline":
        model += phrases["offline"]
    elif model.startswith("relay"):
        model += phrases["relay"]
    return phrases["player"].format(model, phrases[counted_by])


def shadow_note(shadow: Usage) -> str:
    return (
        f"With full history, the same turns and actions would take {shadow.tokens:,} tokens; "
        f"cost {dollars(shadow.cost)}."
    )


def html(template: str, package: str = "planner_exec.agent.results", /, **values: object) -> str:
    return _templates(package).get_template(template).render(values)


@cache
def _templates(package: str) -> "Environment":
    from jinja2 import Environment, PackageLoader, StrictUndefined

    templates = Environment(
        loader=PackageLoader(package), autoescape=True, undefined=StrictUndefined
    )
    templates.filters.update(dollars=dollars, observation=observation, written=written)
    return templates
