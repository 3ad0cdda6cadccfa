"""A playtest's results as a page, as Markdown, as JSON and as data frames."""

from planner_exec.playtesting.report_data import frames, json_report
from planner_exec.playtesting.report_markdown import markdown
from planner_exec.playtesting.report_outline import outline
from planner_exec.playtesting.report_timeline import timelines
from planner_exec.playtesting.results import Results
from planner_exec.reports.display import html
from planner_exec.text import printable

__all__ = ["frames", "html_report", "json_report", "markdown_report"]


def html_report(results: Results) -> str:
    """One file, with no script and nothing to fetch."""
    report = outline(results)
    sections = [*report.sections, *timelines(results, report.words)]
    page = html(
        "report.html",
        "planner_exec.playtesting",
        report=report,
        sections=sections,
        words=report.words,
    )
    return printable(page)


def markdown_report(results: Results) -> str:
    """All that the page holds but the timelines."""
    return markdown(outline(results))
