"""Playback through a real sound server, heard on its null sink."""

import ctypes
from contextlib import closing
from itertools import groupby

import pytest

from sounds import add_headphones, listening, write_scale
from support import wait_for
from virgule.audio.player import Player
from virgule.audio.recording import open_recording


@pytest.fixture
def player(tmp_path):
    with closing(Player(open_recording(write_scale(tmp_path / "scale.wav")))) as player:
        yield player


def test_an_excerpt_plays_its_own_sound_and_stops(sound_server, player):
    with listening() as heard:
        player.play(4000, until=5000)
        wait_for(lambda: not player.playing)
        assert set(heard()) == {4}
    assert player.problem is None
    assert player.position == pytest.approx(5000, abs=25)


def test_seek_and_pause(sound_server, player):
    with listening() as heard:
        player.play(0)
        wait_for(lambda: 0 in heard())
        player.seek(7000)
        wait_for(lambda: 7 in heard())
        player.pause()
        assert not player.playing
        assert 7000 <= player.position < 10_000
        assert not {4, 5, 6} & set(heard())


def test_double_speed_takes_half_the_sound_at_the_same_pitch(sound_server, player):
    with listening() as heard:
        player.set_speed(2.0)
        player.play(2000, until=5000)
        wait_for(lambda: not player.playing)
        assert set(heard()) == {2, 3, 4}
        assert len(heard()) <= 20


def test_without_a_device_it_says_so(player):
    player.play(0)
    wait_for(lambda: not player.playing)
    assert "no playback" in player.problem


def test_a_device_that_vanishes_ends_playback(sound_server, player):
    player.play(0)
    wait_for(lambda: player.position > 0)
    sound_server.kill()
    wait_for(lambda: not player.playing)
    assert "no playback" in player.problem


def test_a_loop_goes_round_and_keeps_its_place_through_a_change_of_speed(sound_server, player):
    with listening() as heard:
        player.loop(2600, 3400)
        player.set_speed(1.3)
        wait_for(lambda: len([note for note, _ in groupby(heard())]) >= 5)
        assert set(heard()) == {2, 3}
    assert player.looping
    assert 2600 <= player.position < 3400


def test_sound_goes_on_while_the_interpreter_is_locked(sound_server, player):
    with listening() as heard:
        player.play(0)
        wait_for(lambda: player.position > 300)
        ctypes.PyDLL(None).sleep(2)  # A call that keeps the lock.
        assert 1 in heard()


def test_a_chosen_output_plays_and_its_unplugging_pauses(sound_server, player):
    unplug = add_headphones()
    assert player.devices().result() == ["Null Output", "Headphones"]
    player.set_device("Headphones")
    with listening() as in_the_room, listening("phones") as in_the_ears:
        player.play(2000)
        wait_for(lambda: 2 in in_the_ears())
        assert not in_the_room()
        unplug()
        wait_for(lambda: not player.playing)
        assert "was lost" in player.problem
        assert 2000 <= player.position < 9000
        player.play(9000)
        wait_for(lambda: 9 in in_the_room())
    assert player.problem is None
    assert player.device_is_absent


def test_a_crashed_driver_costs_only_that_playback(sound_server, player):
    player.play(0)
    wait_for(lambda: player.position > 0)
    player._output._process.kill()
    wait_for(lambda: not player.playing)
    assert not player.finished
    with listening() as heard:
        player.play(5000, until=5500)
        wait_for(lambda: player.finished)
        assert set(heard()) == {5}
