"""From a gimmick to a saved policy and its learning curve."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

from planner_exec.core.errors import InputError, needing_extra
from planner_exec.core.gimmick import Gimmick
from planner_exec.core.policy import FILE_NAME, FORMAT, Policy
from planner_exec.training.curve import Point, save_curve
from planner_exec.worlds import as_stage
from planner_exec.worlds.escape.machine import configure
from planner_exec.worlds.escape.stage import Stage


@dataclass(frozen=True, repr=False)
class Training:
    policy: Policy
    curve: list[Point]
    files: list[Path]
    """The policy, then the curve as CSV and as SVG."""
    stop_reason: str
    """`finished`, `out_of_time` or `interrupted`. What was learnt is saved in each case."""

    def summary(self) -> dict[str, Any]:
        paths = dict(zip(("policy", "curve", "chart"), map(str, self.files), strict=True))
        what = {"gimmick": self.policy.kind, "algorithm": self.policy.algorithm}
        how = {"seed": self.policy.training["seed"], "stop_reason": self.stop_reason}
        return {**what, **how, **self.curve[-1]._asdict(), **paths}

    def __repr__(self) -> str:
        ending = self.stop_reason.replace("_", " ")
        return f"{self.policy.kind}, {self.policy.algorithm}, {ending}: {self.curve[-1]}"


def train(
    source: Gimmick | Stage | str | PathLike[str],
    *,
    seed: int = 0,
    out: str | PathLike[str] | None = None,
    steps: int | None = None,
    minutes: float = 20,
    kind: str | None = None,
    on_progress: Callable[[Point, int], None] | None = None,
) -> Training:
    """Train a policy for a gimmick, alone or as a stage configures it.

    Args:
        out: A directory, or the policy's own `.json` file. Left out, `policies/KIND-SEED`.
        steps: How long to train, if not as long as the gimmick suggests.
        minutes: When to stop regardless.
        kind: Which gimmick, where a stage has several that can learn.
        on_progress: Gets each point of the curve, and the number of steps to train.
    """
    if not 0 <= seed < 2**31:
        raise InputError(f"the seed must be from 0 to {2**31 - 1}, not {seed}")
    if steps is not None and steps < 1:
        raise InputError(f"steps must be 1 or more, not {steps}")
    if not 0 < minutes < math.inf:
        raise InputError(f"minutes must be more than 0, not {minutes}")
    gimmick = _pupil(source, kind)
    with needing_extra("rl"):
        from planner_exec.training.learning import learn

        course = gimmick.course()
    files = _files(Path(out or Path("policies", f"{gimmick.kind}-{seed}")))
    layers, curve, stop_reason = learn(
        course, seed, steps or course.steps, minutes * 60, on_progress
    )
    policy = Policy(
        format_version=FORMAT,
        kind=gimmick.kind,
        algorithm=course.algorithm,
        signature=course.signature,
        training={"seed": seed, "steps": curve[-1].steps},
        layers=layers,
    )
    try:
        files[0].write_text(policy.model_dump_json() + "\n", encoding="utf-8")
        save_curve(curve, f"{gimmick.kind}: {course.algorithm.upper()}, seed {seed}", *files[1:])
    except OSError as error:
        raise InputError(f"cannot write into {files[0].parent}: {error.strerror}") from error
    return Training(policy, curve, files, stop_reason)


def _pupil(source: Gimmick | Stage | str | PathLike[str], kind: str | None) -> Gimmick:
    stage = as_stage(source)
    gimmicks = (configure(o, stage.plugins) for o in stage.object_definitions if o.gimmick)
    pupils = [
        gimmick
        for gimmick in gimmicks
        if type(gimmick).course is not Gimmick.course and kind in (None, gimmick.kind)
    ]
    kinds = list(dict.fromkeys(gimmick.kind for gimmick in pupils))
    if not kinds:
        raise InputError(
            f"{stage.name} has no {kind or 'gimmick'} that can be trained; try store: or dialogue:"
        )
    if len(kinds) > 1:
        raise InputError(f"{stage.name} has {' and '.join(kinds)}; choose one with --kind")
    return pupils[0]


def _files(out: Path) -> list[Path]:
    """Tried now, so that a bad place does not cost the training."""
    is_a_file = out.suffix == ".json"
    policy, curve = (out, f"{out.stem}-curve") if is_a_file else (out / FILE_NAME, "curve")
    try:
        policy.parent.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=policy.parent).close()
    except OSError as error:
        raise InputError(f"cannot write into {policy.parent}: {error.strerror}") from error
    if policy.exists():
        raise InputError(f"{policy} exists already; remove it, or choose another place with --out")
    return [policy, policy.with_name(f"{curve}.csv"), policy.with_name(f"{curve}.svg")]
