"""What a player knows of the named things in a world: read, used, replaced or left behind."""

from collections import deque
from itertools import product, takewhile

from planner_exec.core.environment import View
from planner_exec.core.scene.transition import Transition
from planner_exec.core.text import find_name, sentences, terms

_ARRIVALS_KEPT = 24


class Things:
    def __init__(self, view: View) -> None:
        self.view = view
        self.solved: set[str] = set()
        """Things that something has been used on."""
        self.elsewhere: dict[str, str] = {}
        """Things left behind, with their places."""
        self._looked_at: set[tuple[str | None, str]] = set()
        self._last_look: dict[str, Transition] = {}
        self._used: set[str] = set()
        self._next_form: dict[str, str] = {}
        self._successors: dict[str, str] = {}
        self._arrivals: deque[str] = deque(maxlen=_ARRIVALS_KEPT)

    def observe(self, step: Transition) -> None:
        self.view, effect = step.after, step.effect
        if step.moved:
            self.elsewhere.update(dict.fromkeys(step.before.visible, step.before.place or ""))
        elif len(effect.removed) == len(effect.revealed) == 1:
            self._successors[effect.removed[0]] = effect.revealed[0]
        if self.elsewhere:
            for name in step.after.visible:
                self.elsewhere.pop(name, None)
        if step.target and len(step.action.args) == 1 and not step.is_hand_off:
            self._looked_at.add((step.before.place, step.target))
        if step.target and step.is_look:
            self._last_look[step.target] = step
        if is_use(step):
            self._used.update(arg for arg in step.action.args if isinstance(arg, str))
            self.solved.update(settled_by(step))
            for old, new in product(effect.lost, effect.gained):
                if terms(old) & terms(new):
                    self._next_form[old] = new
        self._used.difference_update(effect.gained)
        self._arrivals.extendleft((*effect.gained, *effect.revealed))

    @property
    def new(self) -> set[str]:
        place = self.view.place
        return {name for name in self.view.visible if (place, name) not in self._looked_at}

    @property
    def at_hand(self) -> list[str]:
        """All that is visible or held, the latest to arrive first."""
        here = dict.fromkeys((*reversed(self.view.visible), *reversed(self.view.inventory)))
        return [*dict.fromkeys([*(name for name in self._arrivals if name in here), *here])]

    @property
    def setting(self) -> str:
        return self.view.place or ""

    def exists(self, name: str) -> bool:
        return name in self.view.visible or name in self.view.inventory or name in self.elsewhere

    def still_matters(self, thing: str | None, gained: tuple[str, ...]) -> bool:
        """Of a text from acting on a thing: until that is solved, or what it gave is used."""
        is_there = thing in self.view.visible or thing in self.elsewhere
        unsolved = is_there and thing not in self.solved
        if not gained:
            return unsolved
        # The thing that an item came from may want it back in another form: a pipe, once repaired.
        forms = (self._next_form.get(item, item) if unsolved else item for item in gained)
        return any(item in self.view.inventory and item not in self._used for item in forms)

    def heading(self, about: str, place: str | None, gained: tuple[str, ...]) -> str:
        """What to show a text under now, given what it was filed under and where."""
        view = self.view
        if len(gained) == 1 and gained[0] in view.inventory and about not in view.visible:
            return gained[0]  # the find has outlasted the place of finding
        is_far = place not in (None, view.place, about) and about not in view.inventory
        return f"{about} in {place}" if is_far else about

    def without_description(self, step: Transition) -> str:
        """A thing may begin every reply with its description. One reading of that is enough."""
        text, look = step.outcome.text, self._last_look.get(step.target or "")
        if look is None or step.is_look or look.before.place != step.before.place:
            return text
        if step.outcome.images:  # a picture is attached where its words stand whole
            return text
        read = sentences(look.outcome.text)
        pairs = zip(sentences(text), read, strict=False)
        same = [new for new, _ in takewhile(lambda pair: pair[0].strip() == pair[1].strip(), pairs)]
        rest = text[sum(map(len, same)) :]
        # A look that found something ends with the find. Any other that differs is a new text.
        is_description = len(same) == len(read) or look.effect.changed
        return rest if is_description and (rest or step.effect.changed) else text

    def current_form(self, name: str) -> str:
        """Things change name when they change state, and a plan was written before that."""
        form = name
        for _ in range(len(self._successors) + 1):
            if find_name(form, self.view.visible):
                return form
            form = self._successors.get(find_name(form, self._successors) or form, form)
        return name


def is_use(step: Transition) -> bool:
    return step.effect.changed and not (step.is_look or step.moved)


def settled_by(step: Transition) -> list[str]:
    """One thing that goes was dealt with. Many that go were left behind, clues and all."""
    removed = step.effect.removed if len(step.effect.removed) == 1 else ()
    return [*filter(None, (step.target, *removed))] if is_use(step) else []
