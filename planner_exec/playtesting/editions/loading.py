"""The baseline that a directory holds."""

import json
from dataclasses import replace
from pathlib import Path

from planner_exec.agent.results.run import Run
from planner_exec.core.errors import InputError
from planner_exec.playtesting.analysis import analyse
from planner_exec.playtesting.analysis.findings import findings
from planner_exec.playtesting.analysis.milestones import Milestones
from planner_exec.playtesting.editions.baseline import FILE, Baseline
from planner_exec.playtesting.editions.renaming import are_of_one_game
from planner_exec.playtesting.game import Game
from planner_exec.playtesting.results import Results
from planner_exec.worlds.escape.stage import Stage


def find_baseline(source: Path, game: Game) -> Baseline:
    if not _is_of(baseline := _saved_in(source, game), game):
        raise InputError(
            f"{source} holds a playtest of another game than {game.world.name}; "
            "give the --out of an earlier edition, or no baseline"
        )
    return baseline


def _is_of(baseline: Baseline, game: Game) -> bool:
    if game.routes and baseline.stage:
        return are_of_one_game(baseline.stage, game.routes.puzzles.stage.to_json())
    if game.routes or baseline.stage:
        return False
    earlier = next(baseline.runs(), None)
    if earlier is None or earlier.stage == game.world.name:
        return True
    assert isinstance(game.puzzles, Milestones)
    openings = (earlier.start.view, game.puzzles.opening)
    return are_of_one_game(*(view.notes or view.task for view in openings))


def _saved_in(source: Path, game: Game) -> Baseline:
    """Also takes one of the numbered files that an earlier playtest there has left."""
    if source.is_file() or (source / FILE).exists():
        return Baseline.load(source if source.is_file() else source / FILE)
    if game.routes and (source / "report.json").exists():
        return _from_traces(source, game.routes.puzzles.stage)
    raise InputError(f"{source} holds no saved playtest; give the --out of an earlier one")


def _from_traces(folder: Path, like: Stage) -> Baseline:
    """A release that wrote no baseline still listed its traces."""
    try:
        listed = [
            Path(run["trace"]) for run in json.loads((folder / "report.json").read_bytes())["runs"]
        ]
        runs = [Run.load(folder / t.name if (folder / t.name).exists() else t) for t in listed]
        stage = Stage.model_validate(runs[0].start.world).using(*like.plugins)
    except (OSError, ValueError, LookupError, TypeError) as error:
        raise InputError(
            f"cannot rebuild the playtest in {folder} from its traces: {error}"
        ) from None
    puzzles = Game.checked(stage).puzzles
    analysis = analyse(puzzles, runs)
    return replace(Baseline.of(Results(analysis, findings(analysis, puzzles))), name=str(folder))
