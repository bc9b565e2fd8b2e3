import json
import os
import shutil
import threading
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest
import soundfile

import virgule
from recordings import RATE, install_tiny_whisper, tiny_whisper, turn, write_recording
from support import run_virgule
from virgule.speech.errors import ModelError
from virgule.speech.recognise.checkpoint import Checkpoint
from virgule.speech.recognise.job import Instalment, TranscriptionJob
from virgule.speech.recognise.models import MODELS, from_folder
from virgule.speech.transcription import transcribe
from virgule.storage import user_home
from virgule.transcript.word import Word


@pytest.fixture
def audio(tmp_path):
    return tmp_path / "talk.wav"


def test_a_recording_becomes_a_transcript_with_times_and_speakers(audio, tmp_path):
    said = write_recording(audio, 0, 1)
    soundfile.write(tmp_path / "quiet.wav", np.zeros(RATE), RATE)
    (tmp_path / "broken.mp3").write_bytes(b"not sound")
    install_tiny_whisper()
    done = run_virgule("transcribe", tmp_path, "--to", "jsonl", "-o", tmp_path / "out")
    assert done.returncode == 1
    assert "broken.mp3: not a recording" in done.stderr and "no speech was heard" in done.stderr
    words = list(map(json.loads, (tmp_path / "out/talk.jsonl").read_text().splitlines()))
    assert abs(len(words) - len(said)) < 6
    assert (words[0]["speaker"], words[-1]["speaker"]) == ("Speaker 1", "Speaker 2")
    assert all(word["start"] < word["end"] and "word_confidence" in word for word in words)
    assert not list((user_home() / "unfinished").iterdir())


def test_nothing_is_downloaded_without_consent(audio):
    write_recording(audio, 2)
    done = run_virgule("transcribe", audio, "--size", "base", input="")
    assert done.returncode == 1
    assert "--yes downloads openai/whisper-base (290 MB)" in done.stderr
    with pytest.raises(virgule.VirguleError, match="download=True"):
        virgule.transcribe(audio)
    assert not (user_home() / "downloads").exists()


def test_python_gives_the_glossary_to_the_recogniser(audio, monkeypatch):
    from virgule.speech.recognise.recogniser import Recogniser

    write_recording(audio, 2)
    prompts, hear = [], Recogniser.hear
    monkeypatch.setattr(Recogniser, "hear", lambda *a: prompts.append(a[3:4]) or hear(*a))
    result = virgule.transcribe(audio, model=tiny_whisper(), speakers=False, glossary=["Tromsø"])
    assert prompts[0] == ("Tromsø.",)
    assert result.language == "en" and not result.speakers and result.text[0].isupper()


def test_an_interrupted_run_goes_on_after_its_last_whole_part(audio):
    said = write_recording(audio, 0, np.zeros(RATE), 2)
    checkpoint = Checkpoint(job := TranscriptionJob(audio, tiny_whisper(), speakers=False))
    until = said[len(turn(0)[1])].start - 500
    checkpoint.add(Instalment([Word(0, "Kept.", " ", 0, 500, confidence=0.9)], "en", until))
    with next((user_home() / "unfinished").iterdir()).open("a") as file:
        file.write('[[["cut sh')
    words = transcribe(job, checkpoint).words
    assert words[0].text == "Kept." and words[1].start > until
    assert abs(len(words) - 1 - len(turn(2)[1])) < 3
    assert len(checkpoint.parts()) == 2


class Hub(BaseHTTPRequestHandler):
    """Answers every request with a login page, or with a refusal."""

    def __init__(self, status, *arguments):
        self.status = status
        super().__init__(*arguments)

    def do_HEAD(self):
        self.send_response(self.status)
        for name, value in (("ETag", "1"), ("X-Repo-Commit", "1" * 40), ("Content-Length", "6")):
            self.send_header(name, value)
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        self.wfile.write(b"log in")

    def log_message(self, *_):
        pass


@pytest.mark.parametrize(
    ("status", "cause"), [(200, "cut short or damaged"), (404, "cannot be reached")]
)
def test_a_failed_download_is_explained_and_leaves_nothing(audio, monkeypatch, status, cause):
    write_recording(audio, 2)
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Hub, status)) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,)).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        try:
            done = run_virgule("transcribe", audio, "--size", "tiny", "--yes")
        finally:
            server.shutdown()
    assert done.returncode == 1
    assert "could not be downloaded" in done.stderr and cause in done.stderr
    assert not any(path.is_dir() for path in (user_home() / "downloads").iterdir())


def test_a_full_disk_is_found_before_the_download(monkeypatch):
    usage = shutil.disk_usage(os.curdir)._replace(free=10**8)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage)
    with pytest.raises(ModelError, match=r"needs 1,547 MB in .* 100 MB are free"):
        MODELS["small"].fetch()


def test_a_folder_that_is_no_model_is_named(tmp_path):
    with pytest.raises(ModelError, match=r"lacks config\.json"):
        from_folder(tmp_path)
