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
from virgule.speech.errors import RecogniserNeededError, WrongRecordingError
from virgule.speech.sound import Sound, listening_to
from virgule.speech.speakers.channels import channel_evidence, own_channels
from virgule.speech.speakers.clusters import cluster
from virgule.speech.speakers.named_turns import CHANNEL_LEAD, VOICE_LEAD, are_trusted, checked
from virgule.speech.speakers.turns import best_labels, names_for, reluctance, with_speakers
from virgule.speech.speakers.voice_prints import frames_of, voice_prints
from virgule.speech.spoken import spoken_positions
from virgule.tasks import Progress, part, unwatched
from virgule.transcript.transcript import Transcript
from virgule.transcript.word import Word

_NEAR_TURN_MS, _LEAST_RELUCTANCE = 2000, 0.0025


@dataclass(frozen=True)
class Speakers:
    """A transcript's words with the speakers that were found."""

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
    language: str | None = None,
    afresh: bool = False,
    progress: Progress = unwatched,
) -> Speakers:
    """Align first where times are lacking; `model` is as for `align`.

    `afresh` is for a transcript that was just made: its times are left as they are, and its
    provisional speakers only lend their names.
    """
    spoken = _spoken(transcript)
    with listening_to(audio, progress) as sound:
        powers = own_channels(audio, sound.frames, part(progress, 0, 0.1))
        if powers is not None and count not in (None, powers.shape[1]):
            powers = None
        aligning = part(progress, 0.1, 0.4)
        timed = None if afresh else _aligned(transcript, sound, language, model, aligning)
        words = timed.words if timed else transcript.words
        spans = [frames_of(words[at], sound.frames) for at in spoken]
        if 2 * sum(map(bool, spans)) <= sum(not words[at].unheard for at in spoken):
            raise WrongRecordingError(audio, "most of the words' times lie outside it")
        if powers is not None:
            heard, costs = channel_evidence(powers, spans), reluctance(words, spoken)
            labels, lead = best_labels(heard, costs), CHANNEL_LEAD
        elif count != 1:
            prints = voice_prints(sound, words, spoken, part(progress, 0.4, 0.9))
            heard, costs = prints.word_vectors(prints.piece_vectors()), prints.reluctance
            labels, lead = cluster(prints, count, part(progress, 0.9, 1)), VOICE_LEAD
        else:
            labels = np.zeros(len(spoken), np.int64)
    present = [words[at].speaker for at in spoken]
    trusted = not afresh and are_trusted(present, count)
    kept = checked(present, heard, costs, lead) if trusted else [None] * len(spoken)
    fresh = names_for(labels, kept if trusted else present)
    names = {at: old or new for at, old, new in zip(spoken, kept, fresh, strict=True)}
    if trusted:
        names = _with_unchanged_turns(words, names)
    found = _labelled(words, names, "by voice" if powers is None else "by channel")
    return replace(found, alignment=timed)


def _aligned(
    transcript: Transcript,
    sound: Sound,
    language: str | None,
    model: Path | None,
    progress: Progress,
) -> Alignment | None:
    """Estimated times, such as those inside captions, will do if nothing better can be had."""
    try:
        return align_to(transcript, sound, language, range(0), model, progress)
    except RecogniserNeededError as error:
        if isinstance(error, WrongRecordingError) or any(
            transcript.words[at].start is None for at in _spoken(transcript)
        ):
            raise
        return None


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


def _labelled(words: Sequence[Word], names: dict[int, str], source: str) -> Speakers:
    count = len(set(names.values()))
    return Speakers(with_speakers(words, names), f"{count} speaker{'s' * (count > 1)} {source}")
