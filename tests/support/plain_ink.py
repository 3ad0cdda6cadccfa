"""Every path through a story, on the bare runtime, to compare with what `check` made of it."""

from collections import deque

from bink.story import Story

from planner_exec.worlds import open_world
from planner_exec.worlds.checking.outline import Ending, Fault
from planner_exec.worlds.checking.search import Search
from support import act


def plain_paths(compiled, most):
    """Shortest first, with nothing merged: (path, text, choices, tags, whether it failed)."""
    story, errors = Story(compiled), []
    story.set_error_handler(lambda text, is_error: is_error and errors.append(text))
    waiting = deque([((), story.save_state(), [])])
    while waiting and (most := most - 1):
        path, state, tags = waiting.popleft()
        errors.clear()
        story.load_state(state)
        if path:
            story.choose_choice_index(path[-1])
        lines = []
        while story.can_continue():
            lines.append(story.cont().strip())
            tags = [*tags, *story.get_current_tags()]
        choices = [] if errors else [*story.choices]
        yield path, "\n".join(filter(None, lines)), choices, tags, bool(errors)
        state = story.save_state()
        waiting += [((*path, n), state, tags) for n in range(len(choices))]


def assert_agrees_with_plain_search(name, most_paths=400, max_states=2000):
    """Each path must read the same in play, and lead to its like in the searched graph."""
    world = open_world(name)
    search = Search(world)
    stopped = search.run(max_states, None)
    passages = [passage.text for passage in world.outline.passages]
    unseen = {text for number, text in enumerate(passages) if number not in search.shown}
    unseen -= {passages[number] for number in search.shown}
    states, numbers, ends = {}, {}, set()
    for path, text, choices, tags, failed in plain_paths(world.definition()["ink"], most_paths):
        if path:
            world.load_state(states[path[:-1]])
            told = world.step(act("choose", path[-1] + 1)).text
            before = numbers[path[:-1]]
            number = None if before is None else search.nodes[before].targets.get(path[-1])
        else:
            world.reset()
            told, number = "\n".join(world.view().notes), search.starts[0]
        assert told.startswith(text), path
        assert [*world.view().choices] == choices, path
        states[path], numbers[path] = world.save_state(), number
        if number is None:
            assert stopped, path
            continue
        node = search.nodes[number]
        assert len(node.actions) == len(choices), path
        assert isinstance(node.state, Fault) == failed, path
        if choices:
            assert node.state == states[path], path
        elif not failed:
            assert isinstance(node.state, Ending), path
            assert not tags or tags[-1] == f"ending: {node.state.name}", path
            ends.add(node.state.name)
        assert stopped or not unseen & {*text.splitlines(), *choices}, path
    return search, stopped, ends
