"""What a re-cut does with all that a cue may hold, and where it breaks."""

import json
from itertools import pairwise

import pytest

import virgule
from captions.test_recutting import cut, entries, lines
from formats.subtitles.test_caption_looks import SCRIPT
from support import bare, interview, read, subrip, texts, timed, write
from virgule.captions.presets import Preset, load_preset
from virgule.captions.recut import recut
from virgule.formats.frame_rates import RATES
from virgule.formats.subtitles.cues.rules import CueRules
from virgule.suggest.packs.choice import choose_packs
from virgule.suggest.restoration import reviewed
from virgule.transcript.history import History

NETFLIX = load_preset("netflix").rules()


def shown(content, rules=NETFLIX):
    saved = write(cut(content, rules), "srt", speakers=False)
    return ["|".join(entry.lines) for entry in entries(read(saved))]


@pytest.mark.parametrize(
    ("language", "first"),
    [("en", "-Is it far?|-No."), ("fr", "- Is it far?|- No."), ("nl", "Is it far?|-No.")],
)
def test_two_speakers_keep_their_cue_with_the_presets_dashes(language, first):
    content = subrip("– Is it far?\n– No.", "When we reach the top,", "- you will see...\n- Hush.")
    found = shown(content, load_preset("netflix", language).rules())
    assert (found[:2], len(found)) == ([first, "When we reach the top,"], 3)


def test_turns_that_no_longer_fit_one_cue_lose_their_dashes():
    content = subrip("- Did you ask the keeper about it?\n- No.")
    assert shown(content, Preset(line_length=20).rules()) == [
        "Did you ask|the keeper about it?",
        "No.",
    ]


def test_two_brief_turns_share_a_cue_and_two_slow_ones_do_not():
    def talk(second):
        return timed("Ready?", "Ann") + timed("Not yet.", "Bo", second)

    assert shown(talk(400)) == ["-Ready?|-Not yet."]
    assert shown(talk(2000)) == ["Ready?", "Not yet."]


def test_sounds_lyrics_and_signs_keep_their_cues_and_times():
    cues = [
        "[wind howls]",
        "{\\an8}<i>♪ Over the hill\nand far away ♪</i>",
        "♪ Home again ♪",
        "LISBON, 1974",
        "We left",
        "at dawn.",
        "(SIGHS) Fine.",
        '<font color="#00ffff">Is it?</font>',
    ]
    saved = write(cut(subrip(*cues), NETFLIX), "srt")
    assert saved.startswith(subrip(*cues[:4]))
    assert all(f"\n{text}\n" in saved for text in ("We left at dawn.", *cues[-2:]))
    assert all(one.end < other.start for one, other in pairwise(read(saved).cues))


def test_a_long_lyric_is_cut_within_its_own_time_and_each_note_stays_with_its_line():
    found = entries(cut(subrip("♪ Row me over the water ♪\n♪ and carry me home ♪"), CueRules(16)))
    assert (found[0].start, found[-1].end) == (1000, 3900)
    assert [" ".join(entry.lines) for entry in found] == [
        "♪ Row me over the water ♪",
        "♪ and carry me home ♪",
    ]


def test_a_sign_takes_no_time_from_the_speech_beside_it():
    saved = write(cut(SCRIPT, NETFLIX), "ass", speakers=False)
    assert [line for line in SCRIPT.splitlines() if line not in saved and ",Ann," not in line] == []
    assert entries(read(saved))[0].end >= 4000


def test_the_two_languages_of_a_cue_stay_together_and_each_is_restored_as_its_own():
    pairs = ["where did you go\n你去哪儿了", "we walked home\n我们走回家了"]
    assert shown(subrip(*pairs)) == [pair.replace("\n", "|") for pair in pairs]
    found = lines(virgule.restore(read(subrip(*pairs))))
    assert (found[0], found[2:]) == ("Where did you go?", ["We walked home.", "我们走回家了。"])


@pytest.mark.parametrize(
    ("said", "together"),
    [
        ("Late last night we figured out what the trouble was.", "figured out"),
        ("She taught the arts and crafts class at the school.", "arts and crafts"),
        ("He had never liked linear algebra when he was young.", "linear algebra"),
        (
            "We add up all the parts of that vector. Then, we draw the whole thing again.",
            "Then, we",
        ),
    ],
)
def test_no_break_parts_a_phrase(said, together):
    for length in range(30, 43):
        for count in (1, 2):
            found = lines(cut(timed(said), CueRules(length, count)))
            assert any(together in line for line in found), found


@pytest.mark.parametrize("end", ["", "。"])
def test_a_chinese_word_that_a_file_parts_is_put_together(end):
    content = subrip("我们大家今", f"天来包饺子{end}")
    assert shown(content) == [f"我们大家今天来包饺子{end}"]
    segments = [{"start": n, "end": n + 1, "text": t} for n, t in enumerate(["我们今", "天来"])]
    assert "今天" in write(read(json.dumps({"segments": segments})), "srt")


def test_a_cue_end_is_no_space_in_punctuated_chinese():
    assert read(subrip("我们明天去看", "一场电影。")).text == "我们明天去看一场电影。"
    assert read(subrip("你来了", "快请坐")).text == "你来了 快请坐"


@pytest.mark.parametrize("length", range(20, 28, 2))
def test_japanese_breaks_between_phrases(length):
    phrases = "今日は とても 天気が いいので、 みんなで 近くの 公園へ 散歩に 行きましょう。".split()
    found = lines(read(write(cut(subrip("".join(phrases)), CueRules(length)), "srt")))
    assert "".join(found) == "".join(phrases)
    assert all(any(phrase in line for line in found) for phrase in phrases), found


def test_a_cue_follows_its_words_where_a_segment_starts_long_before_them():
    said = "Last spring two boats reached the rock, just as the keeper had said they would."
    vague = json.dumps({"segments": [{"start": 2, "end": 60, "text": said}]})
    words = [
        {"word": " Hello", "start": 0, "end": 20.4},
        {"word": " all.", "start": 20.4, "end": 21},
    ]
    exact = json.dumps(
        {"segments": [{"start": 0, "end": 21, "text": "Hello all.", "words": words}]}
    )
    for content, earliest in ((vague, 53_000), (exact, 19_500)):
        for transcript in (read(content), cut(content, NETFLIX)):
            (cue,) = read(write(transcript, "srt")).cues
            assert cue.start > earliest


def test_a_recut_brings_no_new_suggestions():
    words = bare(" ".join(interview()[:6])).split()
    content = subrip(*(" ".join(words[at : at + 7]) for at in range(0, len(words), 7)))
    transcript = virgule.restore(read(content))
    review = reviewed(transcript, choose_packs(transcript))
    before = list(review.suggestions())
    History(review.transcript).apply(recut(review.transcript, CueRules(30)))
    assert list(review.suggestions()) == before


@pytest.mark.parametrize("name", ["23.976", "25", "29.97"])
def test_on_frames_every_time_lies_on_one_and_the_gaps_hold(name):
    rate, said = RATES[name], " ".join(interview()[:6])
    transcript = cut(timed(said), load_preset("netflix").rules(rate, on_frames=True))
    frames = [[rate.frame_at(time) for time in entry[:2]] for entry in entries(transcript)]
    assert [[*map(rate.time_of, pair)] for pair in frames] == [
        [*e[:2]] for e in entries(transcript)
    ]
    assert min(following[0] - pair[1] for pair, following in pairwise(frames)) == 2
    assert texts(transcript) == said.split()
