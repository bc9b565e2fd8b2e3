"""What the child processes of test_disasters.py do."""

import itertools
import os
import random
import time

import pytest

import virgule
from support import replace_text, shown, wait_for
from virgule.learning.personal_pack import personalised
from virgule.project import autosave
from virgule.project.document import Document
from virgule.suggest.packs.pack import Pack

_NOBODY = 65534


def edit_until_killed(home, path, seed, sender):
    os.environ["VIRGULE_HOME"] = home
    rng, document = random.Random(seed), Document.open(path)
    for number in itertools.count():
        text = shown(document.transcript)
        replace_text(document.transcript, text, f"{text} {number}", document.history)
        sender.send(time.monotonic())
        if rng.random() < 0.25:
            document.save()
        time.sleep(rng.uniform(0, 0.06))


def edit_on_a_full_disk(home, path):
    import resource

    os.environ["VIRGULE_HOME"] = home
    autosave._RETRY_AFTER_S = 0.05
    document = Document.open(path)
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, limits[1]))
    replace_text(document.transcript, "dawn", "noon", document.history)
    with pytest.raises(virgule.VirguleError) as error:
        document.save()
    document.autosave.flush()
    result = str(error.value), document.autosave.problem, virgule.load(path).text
    resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    wait_for(lambda: not document.autosave.problem)  # With no further edit.
    document.autosave._journal.close()
    return result


def save_until_killed(home, path):
    os.environ["VIRGULE_HOME"] = home
    os.fsync = lambda _: os._exit(1)
    virgule.save(virgule.load(path), path.with_name("copy.txt"))


def restore_without_a_data_folder(_, folder):
    virgule.save(virgule.load(folder / "a.txt"), folder / "first.txt")  # For its imports.
    os.environ["VIRGULE_HOME"] = str(folder / "locked/home")
    if os.geteuid() == 0:
        os.setuid(_NOBODY)
    virgule.save(virgule.load(folder / "a.txt"), folder / "b.txt")
    return personalised(Pack(folder, "en-0", "en", "English", "ngram")).lessons


def edit_in_a_read_only_folder(_, folder):
    os.environ["VIRGULE_HOME"] = str(folder / "home")
    virgule.load(folder / "locked/a.txt")  # Imports the readers while that is allowed.
    if os.geteuid() == 0:
        os.setuid(_NOBODY)
    document = Document.open(folder / "locked/a.txt")
    replace_text(document.transcript, "dawn", "noon", document.history)
    with pytest.raises(virgule.VirguleError) as error:
        document.save()
    document.save_as(folder / "b.txt")
    document.close()
    return str(error.value)
