"""Gives each word its speaker: by channel, by voice, or from an RTTM file."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path

import numpy as np

from virgule.errors import VirguleError
from virgule.formats.contract import FormatError, Input
from virgule.formats.reader import MOST_BYTES
from virgule.formats.rttm import Turn, read_turns
from virgule.speech.align.aligner import Alignment, align_to
from virgule.speech.downloads import VOICES
from virgule.speech.errors import ModelError, WrongRecordingError
from virgule.speech.sound import FRAME_MS, listening_to
from virgule.speech.speakers import clusters
from virgule.speech.speakers.channels import channel_evidence, own_channels
from virgule.speech.speakers.named_turns import CHANNEL_LEAD, VOICE_LEAD, are_trusted, checked
from virgule.speech.speakers.turns import best_labels, names_for, reluctance, with_speakers
from virgule.speech.speakers.voices import VoiceEncoder
from virgule.speech.spoken import spoken_positions
from virgule.tasks import Progress, part, unwatched
from virgule.transcript.transcript import Transcript
from virgule.transcript.word import Word

_NEAR_TURN_MS, _LEAST_RELUCTANCE = 2000, 0.0025


class VoicesNeededError(ModelError):
    def __init__(self) -> None:
        super().__init__(f"telling voices apart needs the model {VOICES.offer}")


@dataclass(frozen=True)
class Speakers:
    words: list[Word]
    summary: str
    """Such as `2 speakers by voice`."""
    alignment: Alignment | None = None


def find_speakers(
    transcript: Transcript,
    audio: Path,
    *,
    count: int | None = None,
    model: Path | None = None,
    letters: Path | None = None,
    language: str | None = None,
    progress: Progress = unwatched,
) -> Speakers:
    """Align first where times are lacking. `model` and `letters` are files of `downloads`."""
    spoken = _spoken(transcript)
    with listening_to(audio, progress) as sound:
        powers = own_channels(audio, sound.frames, part(progress, 0, 0.1))
        if powers is not None and count not in (None, powers.shape[1]):
            powers = None
        if powers is None and model is None and count != 1:
            raise VoicesNeededError
        encoder = VoiceEncoder(model) if model and powers is None else None
        timed = align_to(transcript, sound, language, range(0), letters, part(progress, 0.1, 0.5))
        words = timed.words
        spans = [_frames(words[at], sound.frames) for at in spoken]
        if 2 * sum(map(bool, spans)) <= sum(not words[at].unheard for at in spoken):
            raise WrongRecordingError(audio, "most of the words' times lie outside it")
        costs = reluctance(words, spoken)
        if powers is not None:
            heard, lead = channel_evidence(powers, spans), CHANNEL_LEAD
            labels = best_labels(heard, costs)
        elif encoder:
            windows = clusters.listen(sound, spans, costs, encoder, part(progress, 0.5, 0.9))
            heard, lead = clusters.word_vectors(windows, spans), VOICE_LEAD
            labels = clusters.cluster(windows, spans, costs, count, part(progress, 0.9, 1))
        else:
            labels = np.zeros(len(spoken), np.int64)
    present = [words[at].speaker for at in spoken]
    trusted = are_trusted(present, count)
    kept = checked(present, heard, costs, lead) if trusted else [None] * len(spoken)
    fresh = names_for(labels, kept if trusted else present)
    names = {at: old or new for at, old, new in zip(spoken, kept, fresh, strict=True)}
    if trusted:
        names = _with_unchanged_turns(words, names)
    found = _labelled(words, names, "by voice" if powers is None else "by channel")
    return replace(found, alignment=timed)


def _with_unchanged_turns(words: Sequence[Word], names: dict[int, str]) -> dict[int, str]:
    """A note such as `[laughs]` stays with its speaker, though it be the whole turn."""
    names = dict(names)
    for speaker, group in groupby(range(len(words)), lambda at: words[at].speaker):
        turn = list(group)
        if speaker and all(names.get(at, speaker) == speaker for at in turn):
            names |= dict.fromkeys(turn, speaker)
    return dict(sorted(names.items()))


def speakers_from_rttm(transcript: Transcript, path: Path, recording: str = "") -> Speakers:
    turns, words, spoken = _read(path, recording), transcript.words, _spoken(transcript)
    if all(words[at].start is None for at in spoken):
        raise VirguleError("the transcript has no times to match with the RTTM; align it first")
    names = list(dict.fromkeys(turn.speaker for turn in turns))
    starts, ends = np.array([(words[at].start, words[at].end) for at in spoken], float).T
    ends = np.fmax(ends, starts + 1)
    evidence = np.zeros((len(spoken), len(names)), np.float32)
    for start, end, name in turns:
        # Negative for a word outside the turn, which then counts a little if it is close.
        overlap = np.minimum(ends, end) - np.maximum(starts, start)
        near = np.flatnonzero(overlap > -_NEAR_TURN_MS)
        worth = overlap[near].clip(0) + 0.02 * (overlap[near].clip(None, 0) + _NEAR_TURN_MS)
        column = evidence[:, names.index(name)]
        column[near] = np.maximum(column[near], worth / 1000)
    if not evidence.any():
        raise VirguleError(f"{path}: none of its turns falls within the transcript's times")
    labels = best_labels(evidence, reluctance(words, spoken) + _LEAST_RELUCTANCE)
    found = {at: names[label] for at, label in zip(spoken, labels, strict=True)}
    return _labelled(words, found, f"in {path.name}")


def _read(path: Path, recording: str) -> list[Turn]:
    try:
        if path.stat().st_size > MOST_BYTES:
            raise FormatError("too large to be an RTTM file")
        return read_turns(Input(path.read_bytes(), path.suffix), recording)
    except OSError as error:
        raise FormatError(f"{path}: cannot be opened: {error.strerror}") from error
    except FormatError as error:
        raise FormatError(f"{path}: {error}") from error


def _spoken(transcript: Transcript) -> list[int]:
    if spoken := spoken_positions(transcript.words):
        return spoken
    raise VirguleError("the transcript has no spoken words")


def _frames(word: Word, length: int) -> range:
    if word.unheard or word.start is None:
        return range(0)
    start = word.start // FRAME_MS
    return range(start, min(max((word.end or 0) // FRAME_MS, start + 1), length))


def _labelled(words: Sequence[Word], names: dict[int, str], source: str) -> Speakers:
    count = len(set(names.values()))
    return Speakers(with_speakers(words, names), f"{count} speaker{'s' * (count > 1)} {source}")
