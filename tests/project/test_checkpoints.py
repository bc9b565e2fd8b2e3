"""The words of an interrupted transcription do not outlast the wish to forget them."""

import os

from support import read, run_virgule
from virgule.project.recovery import unsaved_work
from virgule.speech.recognise.checkpoint import Checkpoint
from virgule.speech.recognise.job import Instalment, TranscriptionJob
from virgule.storage import user_home

FERRY = "it was Quokka who told me that the pumps had failed twice in one week on the ferry"
BAKERY = "my sister lent us the money and we found a shop in March"


def interrupted(audio, text):
    checkpoint = Checkpoint(TranscriptionJob(audio, audio.parent))
    checkpoint.add(Instalment(read(text).words, "en", 9000))
    return checkpoint


def test_forgetting_erases_those_of_the_document_though_it_was_heard_otherwise(tmp_path):
    ferry = interrupted(tmp_path / "ferry.wav", FERRY.replace("pumps", "bumps"))
    bakery = interrupted(tmp_path / "bakery.wav", BAKERY)
    (path := tmp_path / "talk.txt").write_text(FERRY.replace("told", "tells"))
    run_virgule("corrections", "forget", "--yes", path)
    assert bakery.parts() and len(list((user_home() / "unfinished").iterdir())) == 1
    ferry.add(Instalment(read("and then").words, "en", 12000))
    assert not ferry.parts()
    run_virgule("corrections", "forget", "--yes", "--all")
    assert not bakery.parts()


def test_an_old_one_goes_when_the_window_starts(tmp_path):
    checkpoint = interrupted(tmp_path / "ferry.wav", FERRY)
    os.utime(next((user_home() / "unfinished").iterdir()), (0, 0))
    unsaved_work()
    assert not checkpoint.parts()
