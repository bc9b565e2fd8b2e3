"""Real kills, a real limit on file size and real permissions, each in a process of its own."""

import multiprocessing
import os
import random
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path

import pytest

import virgule
from disasters import (
    edit_in_a_read_only_folder,
    edit_on_a_full_disk,
    edit_until_killed,
    restore_without_a_data_folder,
    save_until_killed,
)
from support import read, texts, timed
from virgule.project.document import Document
from virgule.project.recovery import unsaved_work
from virgule.storage import delete_stale_drafts, draft_folder

pytestmark = pytest.mark.skipif(os.name == "nt", reason="needs POSIX processes")


@pytest.fixture
def processes():
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["disasters"])
    return context


def outcome(processes, job, *arguments):
    with processes.Pool(1) as pool:
        return pool.apply(job, (os.environ["VIRGULE_HOME"], *arguments))


def test_a_hundred_kills_lose_no_more_than_a_second_and_corrupt_nothing(processes, tmp_path, home):
    def kill_one(seed):
        path = tmp_path / f"{seed}.{'virgule' if seed % 2 else 'srt'}"
        virgule.save(read(timed("counting")), path)
        receiver, sender = processes.Pipe(duplex=False)
        child = processes.Process(target=edit_until_killed, args=(str(home), path, seed, sender))
        child.start()
        sender.close()
        typed = [receiver.recv()]
        time.sleep(random.Random(seed).uniform(0, 2))
        killed_at = time.monotonic()
        child.kill()
        child.join()
        with suppress(EOFError):
            while True:
                typed.append(receiver.recv())
        return path, sum(moment < killed_at - 1 for moment in typed), len(typed)

    with ThreadPoolExecutor(5) as pool:
        results = list(pool.map(kill_one, range(100)))

    def counted(transcript):
        numbers = texts(transcript)[1:]
        assert numbers == [str(number) for number in range(len(numbers))]
        return len(numbers)

    assert sum(due > 0 for _, due, _ in results) > 30
    for path, due, typed in results:
        saved = counted(virgule.load(path))
        with closing(Document.open(path)) as document:
            assert max(due, saved) <= counted(document.transcript) <= typed + 1
    assert not list(tmp_path.glob(".virgule-*"))


def test_a_full_disk_costs_neither_the_file_nor_the_work(processes, tmp_path):
    virgule.save(read("we left at dawn"), path := tmp_path / "a.virgule")
    error, problem, on_disk = outcome(processes, edit_on_a_full_disk, path)
    assert "cannot be written" in error
    assert problem
    assert on_disk == "we left at dawn"
    assert list(tmp_path.iterdir()) == [path]
    with closing(Document.open(path)) as document:
        assert document.transcript.text == "we left at noon"


def test_a_read_only_folder_leaves_the_work_to_be_saved_elsewhere(processes):
    with tempfile.TemporaryDirectory() as name:
        (folder := Path(name)).chmod(0o777)
        (folder / "locked").mkdir()
        (folder / "locked/a.txt").write_text("we left at dawn")
        (folder / "locked/a.txt").chmod(0o666)
        (folder / "locked").chmod(0o555)
        assert "Permission denied" in outcome(processes, edit_in_a_read_only_folder, folder)
        assert (folder / "locked/a.txt").read_text() == "we left at dawn"
        assert (folder / "b.txt").read_text() == "we left at noon"


def test_the_draft_of_a_killed_save_is_deleted_at_the_next_start(processes, tmp_path, home):
    (path := tmp_path / "a.txt").write_text("we left at dawn")
    child = processes.Process(target=save_until_killed, args=(str(home), path))
    child.start()
    child.join()
    assert "dawn" in next(tmp_path.glob(".virgule-*/draft")).read_text()
    unsaved_work()
    assert list(tmp_path.iterdir()) == [path] and not list((home / "drafts").iterdir())


def test_an_earlier_releases_draft_is_deleted_but_none_in_use_and_no_folder_of_the_users(tmp_path):
    for name in (".virgule-k3_x9a0b/draft", ".virgule-settings/mine.txt"):
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).write_text("we left at dawn")
    with draft_folder(tmp_path) as in_use:
        delete_stale_drafts(tmp_path)
        assert set(tmp_path.iterdir()) == {in_use, tmp_path / ".virgule-settings"}


def test_a_data_folder_that_cannot_be_read_stops_no_command(processes):
    with tempfile.TemporaryDirectory() as name:
        (folder := Path(name)).chmod(0o777)
        (folder / "a.txt").write_text("we left at dawn")
        (folder / "locked").mkdir(mode=0)
        assert outcome(processes, restore_without_a_data_folder, folder) is None
        assert (folder / "b.txt").read_text() == "we left at dawn"
