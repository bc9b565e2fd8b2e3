"""Made-up house styles for learning to pick up, and ways to look at what it stored."""

import random
import sqlite3

from support import read
from virgule.learning.database import opened
from virgule.learning.finished import queue_passages
from virgule.learning.profiles import DEFAULT
from virgule.learning.store import Filter, read_passages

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
