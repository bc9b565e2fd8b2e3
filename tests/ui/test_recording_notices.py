from sounds import write_scale, write_two_tracks
from support import timed


def test_another_sound_track_is_offered_and_chosen(app):
    write_two_tracks(app.folder / "talk.mkv")
    app.open(timed("we met"), "talk.jsonl")
    assert "Track 2 (deu, mono) is played" in app.workspace.notices.texts["tracks"]
    app.will_answer(lambda dialog: (dialog.setTextValue("Track 1 (mono)"), dialog.accept()))
    app.push("Choose Track…")
    recording = app.workspace.transport.player.recording
    app.wait(lambda: recording.read(0, 4000) is not None)
    assert not recording.read(0, 4000).any()
    assert not {"tracks", "length"} & app.workspace.notices.texts.keys()


def test_a_transcript_that_outlasts_its_recording_is_reported(app):
    write_scale(app.folder / "talk.wav", seconds=2)
    app.open(timed("we met", start=65_000), "talk.jsonl")
    assert "01:05, but the recording ends at 00:02" in app.workspace.notices.texts["length"]
    assert not app.window.commands["track"].isEnabled()
