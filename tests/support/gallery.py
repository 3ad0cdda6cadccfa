"""A stage with pictures."""

import random
from base64 import b64encode
from io import BytesIO

from PIL import Image

from support import reaction, stage, thing

ALT = 'Three "herons" face west.\nThe moon is 73 days old.'
OTHER_ALT = "赤い橋"


def data_url(width=300, height=200, kind="png", seed=0):
    """Noise, so that its base64 is far longer than any count of its tokens."""
    pixels, file = random.Random(seed).randbytes(width * height), BytesIO()
    Image.frombytes("L", (width, height), pixels).save(file, kind)
    return f"data:image/{kind};base64,{b64encode(file.getvalue()).decode()}"


PAINTING, PRINT = data_url(), data_url(60, 50, "jpeg")


def rooms(shared_words):
    """A painting that gives a coin, and that shows another picture once it is turned."""
    front, back = (
        {"file": "a", "alt": f"{shared_words}{bird}", "data": data}
        for bird, data in (("Herons.", PAINTING), ("Cranes.", PRINT))
    )
    painting = thing(
        "painting",
        reaction(gives="coin"),
        {"verb": "turn", "set": {"painting": "next"}},
        room="hall",
        picture=front,
        states={"front": "Oil.", "back": "Oil."},
        descriptions=[{"when": "painting is back", "message": "Oil.", "picture": back}],
    )
    slot = thing("slot", reaction("coin", "goal"), room="yard")
    return stage(
        painting, slot, rooms=[{"name": "hall", "exits": [{"to": "yard"}]}, {"name": "yard"}]
    )


def gallery(painting=PAINTING):
    return stage(
        thing("painting", message="Oil.", picture={"file": "a", "alt": ALT, "data": painting}),
        thing("print", message="Ink.", picture={"file": "b", "alt": OTHER_ALT, "data": PRINT}),
        *(thing(f"bench {n}", message=f"Seat {n}.") for n in range(12)),
        thing("box", reaction(gives="key")),
        thing("door", reaction("key", "goal")),
    )
