import os
import sys
import tracemalloc
from contextlib import closing

import av
import numpy as np
import pytest
import soundfile

from sounds import write_scale, write_two_tracks
from support import wait_for
from virgule.audio.companions import find_recording
from virgule.audio.recording import AudioError, open_recording, tracks_of
from virgule.audio.tracks import choose_track

BEEPS_AT = (3, 17)
PICTURES = {
    ".webm": ("libvpx", 1),
    ".mxf": ("mpeg2video", 25),
    ".mpg": ("mpeg2video", 25),
}


def encode(path, codec, rate, layout, picture=False, delay=0):
    """Twenty seconds of faint noise in bursts, so that a bit rate varies, with two loud beeps."""
    time = np.arange(20 * rate) / rate
    sound = np.random.default_rng(0).normal(0, 0.02, len(time)) * (time % 5 < 2)
    for at in BEEPS_AT:
        sound += 0.7 * np.sin(2 * np.pi * 880 * time) * ((time >= at) & (time < at + 0.2))
    with av.open(str(path), "w") as container:
        if picture:
            video_codec, frame_rate = PICTURES.get(path.suffix, ("mpeg4", 1))
            video = container.add_stream(video_codec, frame_rate, width=32, height=32)
        stream = container.add_stream(codec, rate, layout=layout)
        if codec == "libmp3lame":
            stream.codec_context.qscale = True
        if picture:
            for _ in range(20 * frame_rate):
                container.mux(video.encode(av.VideoFrame(32, 32, "yuv420p")))
            container.mux(video.encode(None))
        channels = np.tile(
            sound[delay * rate :].astype(np.float32), (len(av.AudioLayout(layout).channels), 1)
        )
        for start in range(0, channels.shape[1], rate):
            frame = av.AudioFrame.from_ndarray(
                channels[:, start : start + rate].copy(), "fltp", layout
            )
            frame.rate, frame.pts = rate, start + delay * rate
            container.mux(stream.encode(frame))
        container.mux(stream.encode(None))
    return path


def onset_error_ms(recording, second):
    start = (second - 1) * recording.rate
    wait_for(lambda: recording.read(start, 2 * recording.rate) is not None)
    loud = np.abs(recording.read(start, 2 * recording.rate)) > 0.3
    assert loud.any()
    return abs(1000 * loud.argmax() / recording.rate - 1000)


@pytest.mark.parametrize(
    ("name", "codec", "rate", "layout", "picture"),
    [
        ("a.wav", "pcm_s16le", 8000, "mono", False),
        ("a.wav", "pcm_s24le", 48000, "5.1", False),
        ("a.flac", "flac", 44100, "stereo", False),
        ("a.mp3", "libmp3lame", 44100, "stereo", False),
        ("a.m4a", "aac", 22050, "mono", False),
        ("a.ogg", "libopus", 16000, "mono", False),
        ("a.opus", "libopus", 48000, "stereo", False),
        ("a.mp4", "aac", 48000, "stereo", True),
        ("a.mov", "aac", 44100, "mono", True),
        ("a.mkv", "flac", 32000, "5.1", True),
        ("a.webm", "libopus", 48000, "mono", True),
        ("a.mxf", "pcm_s16le", 48000, "mono", True),
        ("a.mpg", "mp2", 44100, "stereo", True),
        ("a.flv", "pcm_s16le", 44100, "mono", False),
    ],
)
def test_seeks_land_within_20_ms(tmp_path, name, codec, rate, layout, picture):
    with closing(
        open_recording(encode(tmp_path / name, codec, rate, layout, picture))
    ) as recording:
        assert all(onset_error_ms(recording, at) <= 20 for at in reversed(BEEPS_AT))
        assert abs(recording.duration - 20_000) < 200


def test_the_default_track_is_heard_until_another_is_chosen(tmp_path, home):
    def loudest():
        with closing(open_recording(path)) as recording:
            wait_for(lambda: recording.read(0, 4000) is not None)
            return recording.read(0, 4000).max()

    path = write_two_tracks(tmp_path / "Okafor.mkv")
    assert tracks_of(path) == [("Track 1 (mono)", False), ("Track 2 (deu, mono)", True)]
    assert loudest() > 0.4
    choose_track(path, 0)
    assert loudest() == 0
    assert "Okafor" not in (home / "tracks.json").read_text()


def test_vorbis(tmp_path):
    samples, rate = soundfile.read(encode(tmp_path / "a.wav", "pcm_s16le", 16000, "mono"))
    soundfile.write(tmp_path / "a.ogg", samples, rate)
    with closing(open_recording(tmp_path / "a.ogg")) as recording:
        assert onset_error_ms(recording, 17) <= 20


def test_a_tag_that_is_not_utf8_does_not_stop_a_recording(tmp_path):
    path = encode(tmp_path / "a.m4a", "aac", 16000, "mono")
    content = path.read_bytes()
    assert b"SoundHandler" in content
    path.write_bytes(content.replace(b"SoundHandler", "Pisté sonore".encode("cp1252")))
    with closing(open_recording(path)) as recording:
        assert onset_error_ms(recording, 17) <= 20


def test_sound_that_starts_after_the_picture_keeps_the_pictures_clock(tmp_path):
    path = encode(tmp_path / "late.mkv", "flac", 16000, "mono", picture=True, delay=1)
    with closing(open_recording(path)) as recording:
        assert onset_error_ms(recording, 17) <= 20


def test_ten_hours_are_not_held_in_memory(tmp_path):
    with soundfile.SoundFile(tmp_path / "day.wav", "w", 1000, 1, "PCM_U8") as file:
        for _ in range(10):
            file.write(np.zeros(3_600_000, np.int16))
    tracemalloc.start()
    with closing(open_recording(tmp_path / "day.wav")) as recording:
        assert recording.duration == 36_000_000
        assert len(recording.read(35_999_000, 5000)) == 1000
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1_000_000


@pytest.mark.parametrize(
    "content", [b"", b"not sound at all", b"#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nb.wav\n"]
)
def test_what_is_not_a_recording_is_refused(tmp_path, content):
    (tmp_path / "a.m3u8").write_bytes(content)
    soundfile.write(tmp_path / "b.wav", np.zeros(800), 8000)
    with pytest.raises(AudioError, match="not a recording"):
        open_recording(tmp_path / "a.m3u8")


def test_sound_of_an_unknown_codec_is_refused(tmp_path):
    path = encode(tmp_path / "a.mkv", "aac", 8000, "mono")
    path.write_bytes(path.read_bytes().replace(b"A_AAC", b"A_XYZ"))
    with pytest.raises(AudioError, match="cannot be decoded"):
        open_recording(path)


@pytest.mark.parametrize("name", [b"talk.raw", b"caf\xe9.wav"])
def test_a_recording_opens_whatever_its_name(tmp_path, name):
    if not name.isascii() and sys.platform != "linux":
        pytest.skip("only Linux has names that are not Unicode")
    path = write_scale(tmp_path / "a.wav", 1).rename(tmp_path / os.fsdecode(name))
    with closing(open_recording(path)) as recording:
        assert recording.duration == 1000


def test_a_data_folder_that_cannot_be_written_is_not_blamed_on_the_recording(tmp_path, monkeypatch):
    path = write_scale(tmp_path / "a.ogg", 1)
    monkeypatch.setenv("VIRGULE_HOME", str(path / "home"))
    with pytest.raises(AudioError, match="home cannot be written"):
        open_recording(path)


@pytest.mark.parametrize("name", ["talk.srt", "talk.en.vtt", "talk.mp3.json", "Talk.words.json"])
def test_the_recording_of_the_same_name_is_found(tmp_path, name):
    for other in ("talk.MP3", "talk2.wav"):
        (tmp_path / other).touch()
    assert find_recording(tmp_path / name) == tmp_path / "talk.MP3"
    assert find_recording(tmp_path / "other.srt") is None
