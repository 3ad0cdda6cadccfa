"""The next step for a stuck player, so that later puzzles are still tested."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from langgraph.graph import StateGraph
from langgraph.runtime import Runtime

from planner_exec.agent.context import with_remark
from planner_exec.agent.episode import Episode
from planner_exec.agent.graph import planner_graph
from planner_exec.agent.memory.node import memory
from planner_exec.agent.state import State
from planner_exec.core.environment import Action
from planner_exec.core.notation import SUGGESTS, written
from planner_exec.trace.events import Assist, Fact, Step
from planner_exec.worlds.escape.checking.checker import MAX_STATES
from planner_exec.worlds.escape.checking.moves import Move
from planner_exec.worlds.escape.checking.puzzle import Position, Puzzle
from planner_exec.worlds.escape.checking.reduction import Reducer
from planner_exec.worlds.escape.checking.search import Allowance, CutShort, Solver
from planner_exec.worlds.escape.engine import EscapeGame
from planner_exec.worlds.escape.rules import SOLVE, TOOLS
from planner_exec.worlds.escape.rules import State as GameState
from planner_exec.worlds.escape.stage import Stage

_ROOM_TOOLS = {tool.name for tool in TOOLS}


class Assistant:
    def __init__(self, stage: Stage) -> None:
        self._puzzle = Puzzle(stage)
        self._solver = Solver(Reducer(self._puzzle), self._puzzle.winning)
        self._moves: dict[object, list[Move]] = defaultdict(list)
        for move in self._puzzle.moves:
            self._moves[_key(move.action)].append(move)

    def graph(self, patience: int) -> StateGraph[Any, Episode]:
        """The planner's, with a memory node that adds the next step once the player is stuck."""

        async def assisted_memory(state: State, runtime: Runtime[Episode]) -> State:
            episode, update = runtime.context, await memory(state, runtime)
            if episode.end or episode.caller.progress.fruitless_turns < patience:
                return update
            offer = self._offer(state | update, episode)
            return update | offer | {"stop_reason": episode.stop_reason}

        return planner_graph(assisted_memory)

    def _offer(self, state: State, episode: Episode) -> State:
        action = self._next_step(episode)
        if action is None:
            return {}
        steps = len(episode.session.outcomes)
        episode.trace.add(Assist(steps, action))
        update = with_remark(state, f"# {SUGGESTS}\n{written(action)}", citing=True)
        if action.tool == SOLVE:  # to be told to solve it is no help to one who cannot
            assert isinstance(episode.world, EscapeGame)
            name = action.args[0]
            brief = f"{SUGGESTS}: {'; '.join(map(written, episode.world.solution_of(name)))}"
            episode.trace.add(Fact(brief, steps, name))
            update["briefs"] = state["briefs"] | {name: brief}
        return update

    def _next_step(self, episode: Episode) -> Action | None:
        assert isinstance(episode.world, EscapeGame)
        state = episode.world.state
        steps = [event for event in episode.trace.events if isinstance(event, Step)]
        try:
            way = self._solver.solve(
                self._position(steps, state), Allowance(MAX_STATES), shortest=False
            )
        except CutShort:
            return None
        if not way or (way[0].action.tool == SOLVE and way[0].action.args[0] in state.ruined):
            episode.session.stop("softlocked", "the stage could no longer be won")
            return None
        return way[0].action

    def _position(self, steps: Sequence[Step], state: GameState) -> Position:
        puzzle, at = self._puzzle, self._puzzle.start
        done = [step.action for step in steps if step.outcome.ok]
        # A gimmick that is solved was solved by the last use of its own tools.
        last_worked = {a.args[0]: n for n, a in enumerate(done) if a.tool not in _ROOM_TOOLS}
        solved_at = {n: name for name, n in last_worked.items() if name in state.solved}
        for number, action in enumerate(done):
            moves = [move for move in self._moves[_key(action)] if puzzle.allows(at, move)]
            if number in solved_at:
                moves = self._moves[_key(Action(SOLVE, (solved_at[number],)))]
            if moves:
                at = puzzle.after(at, moves[0])
        return at


def _key(action: Action) -> object:
    names = [str(arg) for arg in action.args]
    return action.tool, *(sorted(names) if action.tool == "combine_item" else names)
