"""A world made of plain functions, played by the same graph as an escape stage.

python examples/function_world.py openai:gpt-6-luna
"""

import inspect
import sys
from collections.abc import Callable

from planner_exec import Action, Agent, Environment, Outcome, Parameter, Tool, View

PRICES = {"rope": 12, "lantern": 30}


def price(article: str) -> int:
    """The price of one article."""
    return PRICES[article]


def multiply(a: int, b: int) -> int:
    """The product of two numbers."""
    return a * b


def add(a: int, b: int) -> int:
    """The sum of two numbers."""
    return a + b


def as_tool(function: Callable[..., object]) -> Tool:
    parameters = tuple(
        Parameter(name, "integer" if parameter.annotation is int else "string")
        for name, parameter in inspect.signature(function).parameters.items()
    )
    return Tool(function.__name__, function.__doc__ or "", parameters, parallel_safe=True)


class Shop(Environment):
    name = "shop"
    deterministic = True

    def __init__(self) -> None:
        self.functions = {function.__name__: function for function in (price, multiply, add)}

    def reset(self, seed: int = 0) -> None:
        self.answer: str | None = None

    def view(self) -> View:
        finish = Tool("answer", "Give the final answer.", (Parameter("text"),))
        tools = (*map(as_tool, self.functions.values()), finish)
        return View("What do three of rope and one lantern cost?", tools)

    def step(self, action: Action) -> Outcome:
        if action.tool == "answer":
            self.answer = str(action.args[0])
            total = 3 * PRICES["rope"] + PRICES["lantern"]
            return Outcome(True, "Answered.", done=True, won=str(total) in self.answer)
        try:
            value = self.functions[action.tool](*action.args)
        except Exception as error:
            return Outcome(False, repr(error))
        return Outcome(True, str(value), value=value)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit("usage: python examples/function_world.py MODEL, such as openai:gpt-6-luna")
    print(Agent(sys.argv[1]).run(Shop()))
