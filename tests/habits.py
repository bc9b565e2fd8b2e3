"""Made-up house styles for learning to pick up, and ways to look at what it stored."""

import json
import random
import shutil
import sqlite3
from pathlib import Path

from support import read
from virgule.learning.database import opened
from virgule.learning.finished_texts import queue_passages
from virgule.learning.profiles import DEFAULT
from virgule.learning.store import Filter, read_passages

FORMER_PACK = "en-former"
_WHO = ["We", "They", "The staff", "Our visitors", "The owners", "Some people"]
_DID = ["liked", "checked", "opened", "needed", "painted", "moved", "sold"]
_WHAT = ["boat", "report", "kitchen", "garden", "ticket", "window", "engine"]
_WHEN = ["last week", "again", "in the morning", "for a while", "at once"]


def house_style(sentences, seed=0, name="ZorBlat"):
    """Text with a brand name that no model knows, in every other sentence."""
    rng = random.Random(seed)
    return " ".join(
        f"{rng.choice(_WHO)} {rng.choice(_DID)} the {f'{name} ' * (number % 2)}"
        f"{rng.choice(_WHAT)} {rng.choice(_WHEN)}."
        for number in range(sentences)
    )


def queue_text(text, document="a", profile=DEFAULT, language="en"):
    return queue_passages([read(text)], document, profile, language)


def learned_earlier(home, kind="quick"):
    """Lay out a queue, and a version learned from it on another pack. Return its folder."""
    fixtures = Path(__file__).with_name("learning")
    shutil.copytree(fixtures / "learned-1", home / "learned")
    shutil.copy(fixtures / "queue-2.sqlite", home / "corrections.sqlite")
    (facts,) = home.rglob("version.json")
    if kind == "deep":
        tuned = json.loads(facts.read_bytes())
        facts.write_text(json.dumps(tuned | {"kind": kind, "tuned_on": list(tuned["errors"])}))
        facts.with_name("encoder.onnx").write_text("fits no other pack")
    return facts.parent


def passages():
    with opened() as database:
        return [row.passage for row in read_passages(database, Filter())][::-1]


def stored(home):
    """Every byte of the data folder, in small letters."""
    return b"".join(file.read_bytes() for file in home.rglob("*") if file.is_file()).lower()


def dump(path, query):
    database = sqlite3.connect(path)
    rows = database.execute(query).fetchall()
    database.close()
    return rows
