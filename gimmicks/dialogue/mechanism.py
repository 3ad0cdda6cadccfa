"""The dialogue as a world of tools and text."""

from planner_exec import Action, Environment, Outcome, View
from planner_exec.gimmicks._panel import panel
from planner_exec.gimmicks.dialogue import controls
from planner_exec.gimmicks.dialogue.acts import Act
from planner_exec.gimmicks.dialogue.conversation import Conversation, Rules
from planner_exec.gimmicks.dialogue.loading import Script
from planner_exec.gimmicks.dialogue.narration import Narrator
from planner_exec.gimmicks.dialogue.tracker import NoSuchEntry
from planner_exec.gimmicks.dialogue.understanding import NotUnderstood
from planner_exec.gimmicks.dialogue.wording import Language


class Talk(Environment):
    name = "dialogue"
    deterministic = True

    def __init__(self, rules: Rules, script: Script, language: Language, speech: bool) -> None:
        self._rules, self._script, self._speech = rules, script, speech
        self._voice = script.voices[language]
        self._narrator = Narrator(rules, self._voice, speech)
        self._tools = controls.tools(self._voice.topics, language, speech)
        self.reset()

    def reset(self, seed: int = 0) -> None:
        self._conversation = Conversation(self._rules, seed, self._heard)
        self._end: Outcome | None = None

    def view(self) -> View:
        notes, voice = self._conversation.notes(), self._voice
        situation = self._narrator.situation(notes, self._conversation.last_reply)
        return View(
            panel(self._narrator.briefing, situation),
            self._tools,
            score=self._conversation.score,
            data={**notes, "topics": dict(voice.topics), "language": voice.language},
        )

    def step(self, action: Action) -> Outcome:
        conversation, narrator = self._conversation, self._narrator
        if self._end:
            return self._end
        if action.tool == controls.NOTES:
            return Outcome(True, narrator.situation(conversation.notes(), conversation.last_reply))
        try:
            parse = self._script.parser.parse
            move = parse(action.args[0]) if self._speech else controls.move_of(action)
            turn = conversation.play(move)
        except NotUnderstood as error:
            return Outcome(False, narrator.not_understood(error.reason), permanent=True)
        except NoSuchEntry:
            return Outcome(False, narrator.no_such_entry(move))
        text = narrator.exchange(turn, conversation.notes(), conversation.ending)
        if turn.reply:
            return Outcome(True, text)
        won = conversation.ending == "won"
        self._end = Outcome(won, text, done=True, won=won)
        return self._end

    def _heard(self, act: Act) -> Act:
        return self._voice.hear(self._voice.character(act)) if self._speech else act
