"""A playtest's results as a page, as Markdown, as JSON and as data frames."""

from planner_exec.agent.results.display import html
from planner_exec.core.text import printable
from planner_exec.playtesting.report.data import frames, json_report
from planner_exec.playtesting.report.markdown import markdown
from planner_exec.playtesting.report.outline import outline
from planner_exec.playtesting.report.summary import summary_markdown
from planner_exec.playtesting.report.timeline import timelines
from planner_exec.playtesting.results import Results

__all__ = ["frames", "html_report", "json_report", "markdown_report", "summary_markdown"]


def html_report(results: Results) -> str:
    """One file, with no script and nothing to fetch."""
    report = outline(results)
    sections = [*report.sections, *timelines(results, report.words)]
    page = html(
        "report.html",
        "planner_exec.playtesting.report",
        report=report,
        sections=sections,
        words=report.words,
    )
    return printable(page)


def markdown_report(results: Results) -> str:
    """All that the page holds but the timelines."""
    return markdown(outline(results))
