"""A few lines for a pull request."""

from collections import Counter
from collections.abc import Iterator, Sequence

from planner_exec.playtesting.report.cards import without_findings
from planner_exec.playtesting.report.changes import no_comparison
from planner_exec.playtesting.report.cost import paid
from planner_exec.playtesting.report.markdown import escaped, opening
from planner_exec.playtesting.report.standing import alerts, lead
from planner_exec.playtesting.report.words import Words, clipped
from planner_exec.playtesting.results import Finding, Results

_MOST_LISTED = 10


def summary_markdown(results: Results) -> str:
    """What is new and what is fixed, or with no baseline the worst findings, and the cost."""
    words = Words(results.analysis.language)
    parts = [*opening(list(alerts(results, words)), results.analysis.name, words, level=3)]
    if results.changes and not results.shortfalls and (why := no_comparison(results, words)):
        parts.append(f"> {escaped(why)}")

    groups: dict[str, list[Finding]] = {"new": [], "open": [], "fixed": []}
    rest = Counter[str]()
    for finding in results.findings:
        is_accepted = finding.accepted and not finding.is_earlier
        group: str = "accepted" if is_accepted else finding.status or "open"
        group = "open" if finding.is_uncompared else group
        if group in groups:
            groups[group].append(finding)
        else:
            rest[group] += 1
    for group, findings in groups.items():
        if findings:
            title = words(f"{group}_findings", count=len(findings))
            parts += [f"**{title}**", "\n".join(_listed(findings, words))]
    if not any(finding.is_open for finding in results.findings):
        parts.append(without_findings(results, words))
    if rest:
        parts.append(words("other_tally", counts=words.tally(rest)))

    retested = results.after.findings if results.after else ()
    if fixed := [finding for finding in retested if finding.status == "fixed"]:
        title = words("fixed_by_the_critic", count=len(fixed))
        parts += [f"**{title}**", "\n".join(_listed(fixed, words))]

    spent = paid(results)
    notes = [remark.text for remark in lead(results, words)]
    notes.append(words("spent", tokens=spent.tokens, cost=words.dollars(spent.cost)))
    return "\n\n".join([*parts, escaped(words("space").join(notes))]) + "\n"


def _listed(findings: Sequence[Finding], words: Words) -> Iterator[str]:
    for finding in findings[:_MOST_LISTED]:
        yield f"- **{words.term(finding.severity)}** {escaped(clipped(finding.message))}"
    if len(findings) > _MOST_LISTED:
        yield f"- {words('and_more', count=len(findings) - _MOST_LISTED)}"
