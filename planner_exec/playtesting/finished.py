"""A finished playtest, as a program or a notebook has it."""

import json
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from html import escape
from itertools import count
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from planner_exec.agent.results.run import Run
from planner_exec.core.errors import InputError, unknown
from planner_exec.playtesting.editions import baseline
from planner_exec.playtesting.editions.baseline import Baseline
from planner_exec.playtesting.report import (
    frames,
    html_report,
    json_report,
    markdown_report,
    summary_markdown,
)
from planner_exec.playtesting.results import Finding, Results
from planner_exec.worlds.escape.stage import Stage

if TYPE_CHECKING:
    from pandas import DataFrame


@dataclass(frozen=True, repr=False)
class Playtest:
    results: Results

    @property
    def findings(self) -> Sequence[Finding]:
        """The worst first."""
        return self.results.findings

    @property
    def runs(self) -> Sequence[Run]:
        return self.results.analysis.runs

    @property
    def revised(self) -> Stage | None:
        """A copy of the stage with the critic's edits."""
        return self.results.critique.revised if self.results.critique else None

    def to_pandas(self, table: str = "findings") -> "DataFrame":
        """`findings`, `puzzles`, `runs` or `steps`."""
        tables = frames(self.results)
        if table not in tables:
            raise InputError(unknown("table", table, tables))
        return tables[table]

    def summary(self) -> dict[str, Any]:
        return json_report(self.results)

    @property
    def complete(self) -> bool:
        """False if a limit or a fault ended any run before the game did."""
        return self.results.complete

    def save(self, directory: str | PathLike[str]) -> list[Path]:
        """The report as HTML, Markdown and JSON, a summary, what `baseline=` reads, and any revised
        stage. An earlier report there is kept, under a number."""
        folder = Path(directory)
        try:
            folder.mkdir(parents=True, exist_ok=True)
            texts = {
                folder / "report.html": html_report(self.results),
                folder / "report.md": markdown_report(self.results),
                folder / "report.json": json.dumps(self.summary(), indent=1, ensure_ascii=False),
                folder / "summary.md": summary_markdown(self.results),
                folder / baseline.FILE: Baseline.of(self.results).kept_in(folder).as_json(),
            }
            number = _unused_number(texts)
            for earlier in filter(Path.exists, texts):
                earlier.rename(_numbered(earlier, number))
            if self.revised:
                revised = folder / "revised.json"
                path = _numbered(revised, _unused_number([revised]))
                texts[path] = json.dumps(self.revised.to_json(), indent=1, ensure_ascii=False)
            for path, text in texts.items():
                path.write_text(f"{text.rstrip()}\n", "utf-8", errors="backslashreplace")
        except OSError as error:
            raise InputError(f"cannot save the report in {folder}: {error.strerror}") from error
        return list(texts)

    def __repr__(self) -> str:
        def line(finding: Finding) -> str:
            status = "accepted" if finding.accepted else finding.status
            mark = f" ({status})" if status else ""
            return f"{finding.severity} {finding.kind}{mark}: {finding.message}"

        lines = map(line, self.findings)
        return "\n".join([f"{self.results.analysis.name}: {len(self.runs)} runs", *lines])

    def _repr_html_(self) -> str:
        # Without it, a link within the page would lead to the notebook's own address.
        base = '<head><base href="about:srcdoc">'
        page = escape(html_report(self.results).replace("<head>", base, 1))
        return f'<iframe sandbox srcdoc="{page}" style="width:100%;height:40em;border:0"></iframe>'


def _numbered(path: Path, number: int) -> Path:
    return path.with_stem(f"{path.stem}-{number}")


def _unused_number(paths: Collection[Path]) -> int:
    return next(n for n in count(1) if not any(_numbered(path, n).exists() for path in paths))
