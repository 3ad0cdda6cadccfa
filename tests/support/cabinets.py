"""A row of cabinets, and a player who does what their notes say and nothing else."""

import re

from support import reaction, scripted, stage, thing

WORDS = {
    "en": ("key {}", "box {}", "note {}", "The {} fits the {}.", "Dust."),
    "ja": ("鍵{}", "箱{}", "メモ{}", "{}は{}に合う。", "ほこりだ。"),
}
_FITS = re.compile(r"\[s(\d+)\] (?:The (.+?) fits the (.+?)[.,]|(.+?)は(.+?)に合う)")


def cabinets(notes=(), length=5, language="en", boxes=()):
    """`notes` and `boxes` replace a note's text and a box's name, by number."""
    key, box, note, fits, _ = WORDS[language]
    things = [thing("mat", reaction("", key.format(0)))]
    for n in range(length):
        name, is_last = dict(boxes).get(n, box.format(n)), n == length - 1
        text = dict(notes).get(n, fits.format(key.format(n), name))
        prize, shown = ("goal", ()) if is_last else (key.format(n + 1), note.format(n + 1))
        things += [
            thing(note.format(n), message=text, hidden=n > 0),
            thing(name, reaction(key.format(n), prize, show=shown)),
        ]
    return stage(*things, language=language)


def _reply(messages):
    prompt = messages[-1].text
    if suggested := prompt.partition("# The designer suggests\n")[2]:
        return f"{suggested}\nexamine_new()"
    holding = prompt.partition("# Holding\n")[2].partition("\n#")[0]
    for step, *names in _FITS.findall(prompt):
        key, box = filter(None, names)
        if key in re.split(r", |\n|:", holding):
            return f"use({key}, {box}) // s{step} the note says so\nexamine_new()"
    return "examine_new()"


def reader():
    return scripted(_reply)
