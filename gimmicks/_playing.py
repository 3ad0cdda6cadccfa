"""A solution that is an algorithm's own fair play."""

from planner_exec import Action, Brief, Gimmick


def played_out(gimmick: Gimmick, seed: int) -> list[Action]:
    """The default algorithm's moves. Raises ValueError with its reason if it gives up."""
    mechanism = gimmick.mechanism("en")
    mechanism.reset(seed)
    brief = Brief(mechanism.view())
    algorithm = next(one for one in gimmick.specialists.values() if callable(one))
    moves = algorithm(brief)
    try:
        actions = [next(moves)]
        while not (outcome := mechanism.step(actions[-1])).won:
            brief.view = mechanism.view()
            actions.append(moves.send(outcome))
    except StopIteration as gave_up:
        raise ValueError(gave_up.value) from None
    return actions
