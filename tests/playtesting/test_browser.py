import json
import os
import re
import shutil
import subprocess
from html import escape, unescape

import pytest
from playtesting.test_report import MARKUP, everything

from planner_exec.playtesting.playtest import playtest
from planner_exec.playtesting.report import html_report

pytestmark = pytest.mark.browser

FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
--disable-component-update --disable-sync --disable-dev-shm-usage"""
WIDTHS = (380, 1080, 1280)

# A frame gives the report an exact width, and lets a script outside it take measurements.
MEASURE = """
function measure(frame) {
  const page = frame.contentDocument, all = (selector) => [...page.querySelectorAll(selector)];
  const openRuns = all(".run[open]").length;
  all("details").forEach((details) => (details.open = true));
  const fitted = page.querySelector("svg").getBoundingClientRect().width;
  page.querySelector("label").click();
  const boxes = all("rect").map((box) => box.getBBox());
  const holds = (box, text) => box.x <= text.x && text.x + text.width <= box.x + box.width
    && box.y <= text.y && text.y <= box.y + box.height;
  return {
    openRuns,
    overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
    chartFits: fitted <= frame.clientWidth,
    chartZooms: all("svg").every((svg) => svg.clientWidth == svg.getAttribute("width")),
    spilledLabels: all("text").filter((t) => !boxes.some((b) => holds(b, t.getBBox()))).length,
    activeElements: all("script, link, img, iframe, object, [src]").length,
    deadLinks: all("[href]").filter((a) => !page.querySelector(a.getAttribute("href"))).length,
    requests: frame.contentWindow.performance.getEntriesByType("resource").length,
    title: page.querySelector("h1").innerText,
    chart: all("text").map((text) => text.textContent),
    text: page.body.innerText,
  };
}
onload = () => {
  const found = [...document.querySelectorAll("iframe")].map(measure);
  document.body.textContent = JSON.stringify(found);
};
"""
SOUND = {
    "openRuns": 0,
    "overflow": 0,
    "chartFits": True,
    "chartZooms": True,
    "spilledLabels": 0,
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

    def open_report(results):
        report = escape(html_report(results))
        frames = "".join(f'<iframe width="{w}" srcdoc="{report}"></iframe>' for w in WIDTHS)
        page = tmp_path / "page.html"
        page.write_text(f'<meta charset="utf-8"><script>{MEASURE}</script>{frames}', "utf-8")
        command = [chromium, *FLAGS.split(), *["--no-sandbox"] * as_root]
        command += [f"--user-data-dir={tmp_path / 'profile'}", "--dump-dom", page.as_uri()]
        dom = subprocess.run(command, capture_output=True, check=True, timeout=120).stdout.decode()
        views = json.loads(unescape(re.search("<body>(.*)</body>", dom, re.DOTALL)[1]))
        assert len(views) == len(WIDTHS)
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
    for view in opened(everything(text, language)):
        assert layout(view) == SOUND
        assert view["title"] == text
        assert f"key → {text}" in view["chart"]
