import threading

import pytest

from virgule.errors import VirguleError
from virgule.tasks import Cancelled, Task, Turn, part


def test_items_come_while_the_work_runs_and_completion_after_them():
    seen, half_way, go_on = [], threading.Event(), threading.Event()

    def work(progress):
        yield "first"
        part(progress, 0.5, 1)(0.5)
        half_way.set()
        go_on.wait()
        yield "second"

    task = Task(work, lambda _: seen.append("done"), each=seen.append)
    half_way.wait()
    assert (seen, task.share) == ([], 0.75)
    task.deliver()
    assert (seen, task.active) == (["first"], True)
    go_on.set()
    task.wait()
    task.deliver()
    task.deliver()
    assert (seen, task.active) == (["first", "second", "done"], False)


def test_cancelled_work_stops_at_its_next_report_and_delivers_nothing():
    def work(progress):
        while True:
            progress(0.1)

    task = Task(work, pytest.fail)
    task.cancel()
    with pytest.raises(Cancelled):
        task.result()
    task.deliver()


def test_an_error_for_the_user_is_handed_over_and_any_other_raised():
    def work(_progress):
        raise VirguleError("no such file")

    errors = []
    expected = Task(work, pytest.fail, failed=errors.append)
    unexpected = Task(lambda _: 1 / 0, pytest.fail, failed=errors.append)
    assert expected.wait() and unexpected.wait()
    expected.deliver()
    with pytest.raises(ZeroDivisionError):
        unexpected.deliver()
    assert [str(error) for error in errors] == ["no such file"]


def test_other_threads_give_way_until_the_window_ends_its_turn(monkeypatch):
    monkeypatch.setattr(Turn, "_LONGEST_S", 600)
    turn = Turn()
    turn.begin()
    turn.give_way()  # The window's own thread never waits.
    other = threading.Thread(target=turn.give_way, daemon=True)
    other.start()
    other.join(0.05)
    assert other.is_alive()
    turn.end()
    other.join(60)
    assert not other.is_alive()


def test_a_turn_that_is_never_ended_lets_the_others_go_on():
    turn = Turn()
    other = threading.Thread(target=turn.give_way, daemon=True)
    turn.begin()
    other.start()
    other.join(60)
    assert not other.is_alive()
