import json
import os
import re
import shutil
import subprocess
from dataclasses import replace
from html import unescape

import pytest
from langchain_core.messages import AIMessage
from langchain_openai import ChatOpenAI
from playtesting.test_report import MARKUP, everything, having, run_of, since_baseline

from planner_exec import Budget
from planner_exec.playtesting.finished import Playtest
from planner_exec.playtesting.playtest import playtest
from planner_exec.playtesting.report import html_report
from planner_exec.playtesting.results import REUSED
from support import reaction, scripted, stage, thing

pytestmark = pytest.mark.browser

FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
--disable-component-update --disable-sync --disable-dev-shm-usage
--allow-file-access-from-files --virtual-time-budget=5000"""
WIDTHS = (390, 1024, 1280)

# A frame gives the report an exact width, and lets a script outside it click and measure.
DRIVER = """
onload = async () => {
  const found = [];
  for (const frame of document.querySelectorAll("iframe")) {
    const view = frame.contentWindow, page = view.document;
    const all = (selector) => [...page.querySelectorAll(selector)];
    const visible = (selector) => all(selector).filter((element) => element.checkVisibility());
    const click = (element) => (element.click(), new Promise((done) => setTimeout(done, 100)));
    const onScreen = (element) => {
      const box = element.getBoundingClientRect();
      return element.checkVisibility() && box.top >= -1 && box.top < view.innerHeight;
    };
    found.push(await (async () => { SCRIPT })().catch((error) => ({ error: `${error}` })));
  }
  document.body.textContent = JSON.stringify(found);
};
"""
MEASURE = """
const openRuns = all(".run[open]").length;
all("details").forEach((details) => (details.open = true));
const chartFits = all("svg").every((svg) => svg.clientWidth <= view.innerWidth);
const labels = visible("svg text, .moves li");
await click(all("label")[0]);
const boxes = all("rect").map((box) => box.getBBox());
const holds = (box, text) => box.x <= text.x && text.x + text.width <= box.x + box.width
  && box.y <= text.y && text.y <= box.y + box.height;
const isTiny = (element) => parseFloat(view.getComputedStyle(element).fontSize) < 12;
return {
  openRuns,
  overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
  chartFits,
  chartZooms: visible("svg").every((svg) => svg.clientWidth == svg.getAttribute("width")),
  spilledLabels: visible("text").filter((t) => !boxes.some((b) => holds(b, t.getBBox()))).length,
  tinyTexts: visible("body *").filter(isTiny).length,
  activeElements: all("script, link, img, iframe, object, [src]").length,
  deadLinks: all("[href]").filter((a) => !page.querySelector(a.getAttribute("href"))).length,
  requests: view.performance.getEntriesByType("resource").length,
  title: page.querySelector("h1").innerText,
  chart: labels.map((label) => label.textContent).join(" "),
  isDrawn: visible("svg").length > 0,
  text: page.body.innerText,
};
"""
FOLLOW = """
const card = page.getElementById("FINDING"), link = card.querySelector(".attempts a");
const wasHidden = !link.checkVisibility();
await click(card.open ? card.querySelector(".attempts summary") : card.querySelector("summary"));
const text = card.innerText;
await click(link);
const step = page.querySelector(":target");
const found = { wasHidden, text, step: step.innerText, stepOnScreen: onScreen(step) };
await click(card.querySelector(".result a"));
return { ...found, retestOnScreen: onScreen(page.querySelector("#after table")) };
"""
SCROLL = """
const row = all("#puzzles tbody tr")[30];
row.scrollIntoView({ block: "center" });
const label = view.getComputedStyle(row.querySelector("td"), "::before").content;
return { head: onScreen(all("#puzzles thead th")[1]), label };
"""
SOUND = {
    "openRuns": 0,
    "overflow": 0,
    "chartFits": True,
    "chartZooms": True,
    "spilledLabels": 0,
    "tinyTexts": 0,
    "activeElements": 0,
    "deadLinks": 0,
    "requests": 0,
}


@pytest.fixture
def opened(tmp_path):
    """What Chromium makes of a report, at each width."""
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    assert chromium, "these tests need chromium on PATH"
    as_root = hasattr(os, "geteuid") and os.geteuid() == 0

    def open_report(results, script=MEASURE, source='src="report.html"'):
        (tmp_path / "report.html").write_text(html_report(results), "utf-8")
        frames = "".join(f"<iframe width={w} height=800 {source}></iframe>" for w in WIDTHS)
        page, driver = tmp_path / "page.html", DRIVER.replace("SCRIPT", script)
        page.write_text(f'<meta charset="utf-8"><script>{driver}</script>{frames}', "utf-8")
        command = [chromium, *FLAGS.split(), *["--no-sandbox"] * as_root]
        command += [f"--user-data-dir={tmp_path / 'profile'}", "--dump-dom", page.as_uri()]
        dom = subprocess.run(command, capture_output=True, check=True, timeout=120).stdout.decode()
        views = json.loads(unescape(re.search("<body>(.*)</body>", dom, re.DOTALL)[1]))
        assert [view.get("error") for view in views] == [None] * len(WIDTHS)
        return views

    return open_report


def layout(view):
    return {key: view[key] for key in SOUND}


@pytest.mark.parametrize(
    ("name", "notice"),
    [("lighthouse", "Hint quality was not judged"), ("lab-ja", "ヒントの質は判定していません")],
)
def test_a_playtest_reads_wide_and_narrow(opened, name, notice):
    for view in opened(playtest(name, personas=["careful", "hasty"]).results):
        assert layout(view) == SOUND
        assert notice in view["text"]


@pytest.mark.parametrize(("text", "language"), [(MARKUP, "en"), ("扉" * 30 + "x" * 90, "ja")])
def test_any_text_stays_text_and_inside_the_page(opened, text, language):
    results = replace(everything(text, language), changes=since_baseline().changes)
    views = opened(results)
    assert [view["isDrawn"] for view in views] == [False, True, True]
    for view in views:
        assert layout(view) == SOUND
        assert view["title"] == text
        assert text in view["chart"]


@pytest.mark.parametrize("place", [1, 4])
def test_one_click_leads_from_a_finding_to_its_evidence(opened, place):
    """The fourth finding is folded, and so is a step that was reused."""
    results = everything()
    first, *others = results.findings
    steps = [replace(step, specialist=REUSED) for step in results.analysis.runs[1].steps]
    results = having(results, runs=[results.analysis.runs[0], run_of(steps)])
    results = replace(results, findings=[*others[: place - 1], first])
    for view in opened(results, FOLLOW.replace("FINDING", f"finding-{place}")):
        assert view["wasHidden"] and view["stepOnScreen"] and view["retestOnScreen"]
        for part in ("Reason: door", "The critic's edit to “examine desk”", "fixed"):
            assert part in view["text"]
        assert "Open. [got: goal]" in view["step"]


def test_links_work_in_a_notebooks_frame(opened):
    results = everything()
    source = re.search('srcdoc=".*?"', Playtest(results)._repr_html_(), re.DOTALL)[0]
    for view in opened(results, FOLLOW.replace("FINDING", "finding-1"), source):
        assert view["stepOnScreen"]


def test_the_columns_of_a_long_table_stay_named(opened):
    results = everything()
    narrow, *wide = opened(having(results, puzzles=results.analysis.puzzles * 40), SCROLL)
    assert narrow["label"] == '"Difficulty"'
    assert [view["head"] for view in wide] == [True, True]


@pytest.mark.parametrize("cause", ["the model service failed", "the token budget ran out"])
def test_a_retest_that_was_stopped_gives_no_verdict(opened, server, cause):
    well, door = thing("well", reaction("key")), thing("door", reaction("key", "goal"))
    world = stage(thing("mat", reaction("", "key")), well, door)
    edit = {"kind": "reword", "at": ["examine", "well"], "new": "It is deep.", "why": "A warning."}

    def critic(messages):
        if "service" in cause:
            server.faults += [(401, {"message": "The key was revoked."})] * 9
        # Its one reply uses up the budget.
        tokens = {"input_tokens": 100_000 * ("budget" in cause), "output_tokens": 9}
        usage = {**tokens, "total_tokens": sum(tokens.values())}
        return AIMessage(json.dumps({"edits": [edit]}), usage_metadata=usage)

    results = playtest(
        world,
        personas=["careful", "hasty"],
        model=ChatOpenAI(model="gpt-5", base_url=server.url, api_key="none"),
        critic=scripted(critic),
        retest=True,
        budget=Budget(tokens=100_000),
    ).results
    assert not results.shortfalls and results.after.shortfalls
    for view in opened(results):
        assert layout(view) == SOUND
        first_line = view["text"].partition("\n")[0]
        assert first_line.startswith("The retest was cut short") and cause in first_line
        assert f"No comparison can be made. 2 of 2 runs stopped early: {cause}" in view["text"]
        assert "fixed" not in view["text"].lower() and "No findings" not in view["text"]
