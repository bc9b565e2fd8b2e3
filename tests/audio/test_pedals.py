from contextlib import closing

import pytest

from sounds import PedalPort
from support import wait_for
from virgule.audio.pedals import MODELS, Pedal, Pedals


@pytest.mark.parametrize("model", MODELS)
def test_a_pedal_is_found_read_and_released_when_unplugged(monkeypatch, model):
    port, states = PedalPort(monkeypatch, None), []

    def count():
        states.extend(pedals.changes())
        return len(states)

    with closing(Pedals()) as pedals:
        port.model = model
        for first_byte in (2, 2, 3, 0, 8, 4):
            port.reports.put([first_byte, 0])
        wait_for(lambda: count() == 4)
        assert pedals.status == f"{MODELS[model]} pedal"
        port.model = None
        wait_for(lambda: count() == 5)
    assert states == [Pedal.PLAY, Pedal.PLAY | Pedal.BACK, 0, Pedal.FORWARD, 0]


def test_a_pedal_that_may_not_be_read_is_reported(monkeypatch):
    PedalPort(monkeypatch).readable = False
    with closing(Pedals()) as pedals:
        wait_for(lambda: "permission" in pedals.status)
