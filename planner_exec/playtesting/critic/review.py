"""What has been accepted and refused of the critic's replies."""

from planner_exec.core.environment import Action
from planner_exec.core.messages import compact_json
from planner_exec.core.text import name_key, printable
from planner_exec.playtesting.critic.changes import Change
from planner_exec.playtesting.critic.phrases import Refusal, say
from planner_exec.playtesting.critic.places import Places, action_key
from planner_exec.playtesting.critic.prompt import MAX_EDITS, MAX_ROWS
from planner_exec.playtesting.critic.replies import Entry, sections
from planner_exec.playtesting.critic.revision import Revision
from planner_exec.playtesting.results import Judgement
from planner_exec.trace.events import Reply
from planner_exec.worlds.escape.checking import Verdict
from planner_exec.worlds.escape.script import HINT
from planner_exec.worlds.escape.stage import Hint


class Review:
    def __init__(self, verdict: Verdict, wanted: list[Action]) -> None:
        self.revision = Revision(verdict)
        self.judgements: dict[Action, Judgement] = {}
        self.clueless: list[Action] = []
        self.unjudged = [*wanted]
        self.problems: list[str] = []
        self._wanted = {action_key(step): step for step in wanted}
        self._places, self._language = Places(verdict.stage), verdict.stage.spoken_language
        self._applied: set[Change] = set()

    def remark(self, phrase: str, *values: object) -> str:
        self.problems.append(printable(say(self._language, phrase, *values)))
        return self.problems[-1]

    def take(self, reply: Reply) -> list[str]:
        """Use what can be used, and say for the critic why the rest cannot."""
        if (answer := sections(reply.message.text)) is None:
            return [self.remark("cut off" if reply.cut_off else "no answer")]
        faults, edits = [], answer.get("edits", [])
        if len(edits) > MAX_EDITS:
            self.remark("capped", MAX_EDITS, len(edits))
        for label, entries, use in (
            ("judgement", answer.get("judgements", [])[: 2 * MAX_ROWS], self._judge),
            ("edit", edits[:MAX_EDITS], self._edit),
        ):
            for number, entry in enumerate(entries, 1):
                try:
                    use(Entry(entry))
                except Refusal as refusal:
                    fault = self.remark(label, number, refusal.said_in(self._language))
                    faults.append(f"{fault} {refusal.detail}".strip())
        missing = (compact_json(step.as_list()) for step in self.unjudged)
        return faults + [f"{step} needs a judgement." for step in missing]

    def _judge(self, entry: Entry) -> None:
        named = entry.action("step")
        step = self._wanted.get(action_key(named))
        step = step or self._wanted.get(action_key(self._places.spelt(named)))
        if step is None:
            raise Refusal("unwanted", named, detail='It is not under "clue wanted".')
        quote, comment = entry.text("quote"), entry.text("comment")
        if entry.says_none("source") and not quote:
            # One that follows a quotation found in the stage cannot undo it.
            self.clueless += [step] * (step in self.unjudged)
        else:
            source = self._source(entry.action("source"), quote)
            hint = Hint(step=(*step.as_list(),), source=(*source.as_list(),), quote=quote)
            self.judgements[step] = Judgement(hint, comment)
            self.clueless = [other for other in self.clueless if other != step]
        self.unjudged = [other for other in self.unjudged if other != step]

    def _source(self, source: Action, quote: str) -> Action:
        if source.tool == HINT:
            raise Refusal("malformed", detail="A tier of the hints is no clue.")
        if not quote:
            raise Refusal("no quote")
        source = self._places.spelt(source)
        reply = "".join(self._places[place] for place in self._places.texts(source))
        if name_key(quote).replace(" ", "") not in name_key(reply).replace(" ", ""):
            raise Refusal("misquoted", quote, detail='Check its "source".')
        return source

    def _edit(self, entry: Entry) -> None:
        # Asked for corrections, models often repeat what was accepted.
        if (change := entry.change()) not in self._applied:
            self.revision.attempt(change, entry.text("why"))
            self._applied.add(change)
