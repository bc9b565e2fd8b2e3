"""Writes the folders that the tests of stories open."""

import random

from support import read, timed
from virgule.formats import project_file
from virgule.formats.writer import save_file


def chatter(seed, count):
    """Words that share no run with those of another seed."""
    draw, words = random.Random(seed), "so then we you they it went saw had took more less".split()
    return " ".join(draw.choices(words, k=count))


def talk(*turns):
    """Make a transcript of `Ana: words`. CAPITALS are off the record, and `*` is highlighted."""
    lines, at = "", 0
    for speaker, text in (turn.split(": ", 1) for turn in turns):
        lines += timed(text, speaker, at)
        at += 350 * len(text.split())
    transcript = read(lines)
    transcript.words[:] = [
        word._replace(
            text=word.text.strip("*").title() if word.text.isupper() else word.text.strip("*"),
            off_record=word.text.isupper(),
            highlighted="*" in word.text,
        )
        for word in transcript.words
    ]
    return transcript


def save_project(path, transcript, **marks):
    """Put these marks on its highlights too."""
    transcript.words[:] = [w._replace(**marks) if w.highlighted else w for w in transcript.words]
    save_file(transcript, path, project_file.FORMAT)
    return path


def save_text(path, *turns):
    """Write the words of `talk` with no marks on them."""
    plain = talk(*turns).paragraphs()
    path.write_text("\n\n".join(f"{each.speaker}: {each.text}" for each in plain), "utf-8")
    return path
