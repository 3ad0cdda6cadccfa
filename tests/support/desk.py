"""A task whose tools only note how they were called."""

from planner_exec import Budget, Task
from support import play, prompts


class Desk:
    def __init__(self, **options):
        self.calls = []

        def note(name, *args):
            self.calls.append((name, *args))

        def check(order: str) -> dict:
            note("check", order)
            return {"ok": order == "O1", "id": 7}

        def refund(order: str) -> str:
            note("refund", order)
            return "refunded"

        def apologise() -> None:
            note("apologise")

        def delete(path: str) -> str:
            note("delete", path)
            return "deleted"

        def write(path: str, text: str) -> str:
            note("write", path, text)
            return "written"

        def pay(who: str) -> str:
            note("pay", who)
            if who == "bob":
                raise ValueError("no funds")
            return "paid"

        def send(what) -> str:
            note("send", what)
            return "sent"

        def echo(text: str) -> str:
            return text

        def find(word: str, lang: str | None = "en") -> str:
            note("find", word, lang)
            return "found"

        def double(number: int) -> int:
            note("double", number)
            return 2 * number

        def rows(count: int) -> list[dict]:
            return [{"id": n, "late": n % 100 == 0} for n in range(count)]

        tools = [check, refund, apologise, delete, write, pay, send, echo, find, double, rows]
        self.task = Task("Work.", tools, **options)

    def play(self, *replies, turns=None, **options):
        budget = Budget(turns=turns or len(replies))
        self.run = play(self.task, *replies, budget=budget, **options)
        return self.calls

    def told(self, *replies, **options):
        """What the planner reads after these replies."""
        self.play(*replies, "", turns=len(replies) + 1, **options)
        return prompts(self.run)[-1]
