"""The shipped pack, through the Python API."""

import json
import os
import random
import re
import shutil
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import virgule
from support import bare, interview, read, run_virgule, texts, timed, write
from virgule.suggest.decode.forms import forms_of
from virgule.transcript.casing import Case
from virgule.transcript.tokens import word_key


@pytest.mark.parametrize(
    ("raw", "restored"),
    [
        ("that's what we wanna do", "That's what we wanna do."),
        ("Ben met Olga", "Ben met Olga."),
        ("where did you put the keys", "Where did you put the keys?"),
        ("IS THAT MINE?", "Is that mine?"),
        ("i read about nasa on my iphone", "I read about NASA on my iPhone."),
        ("[music] we are back", "[music] We are back."),
        ("  we are\n  back\n", "  We are\n  back.\n"),
        ("", ""),
    ],
)
def test_small_texts(raw, restored):
    assert virgule.restore(raw) == restored


def test_an_elided_word_takes_one_capital():
    assert virgule.restore("j'aime l'hiver", language="fr") == "J'aime l'hiver."


def test_numbers_addresses_and_symbols_pass_through():
    kept = ["3.9", "$1,200", "e-mail", "example.org/a?b=1", "<unk>", "[music]", "😀", "привет"]
    result = virgule.restore(
        "it rose {} percent to {} in the u.s. so {} or see {} {} {} {} {}".format(*kept)
    )
    assert all(word in result for word in kept)
    assert ".." not in result


def test_rare_and_huge_words_all_come_back():
    rng = random.Random(0)
    words = ["".join(rng.choices("qxzjkw", k=14)) for _ in range(500)] + ["z" * 5000, "<s>", "</s>"]
    assert (
        re.sub(r"[,.?!:;—…]", "", virgule.restore(" ".join(words), language="en")).lower().split()
        == words
    )


@settings(max_examples=40)
@given(
    st.lists(
        st.sampled_from(
            [*"so we I WENT home. u.s. ß İ “why?” -- [a b] é 3.9 😀 , it's\n".split(" "), "\n\n"]
        )
    )
)
def test_only_marks_and_case_change(words):
    text = " ".join(words)
    result = virgule.restore(text, language="en")
    assert [word_key(word) for word in result.split()] == [word_key(word) for word in text.split()]


def test_a_long_pause_alone_ends_no_sentence():
    transcript = read(timed("i chose the") + timed("green one", start=4000))
    assert write(virgule.restore(transcript), "txt") == "I chose the green one.\n"


def test_a_pause_decides_where_the_words_leave_it_open():
    def sentence_ends(before, after):
        transcript = read(timed(before) + timed(after, start=350 * len(before.split()) + 900))
        return [word for word in texts(virgule.restore(transcript))[:-1] if word.endswith(".")]

    assert sentence_ends("we finished the report", "on friday we went home") == ["report."]
    assert sentence_ends("we finished the report on friday", "we went home") == ["Friday."]


def test_a_cues_end_is_not_a_full_stop():
    cues = ["we walked down to the", "river and waited for", "the boat to arrive"]
    srt = "".join(
        f"{n}\n00:00:0{2 * n},000 --> 00:00:0{2 * n + 1},000\n{c}\n\n"
        for n, c in enumerate(cues, 1)
    )
    assert write(virgule.restore(read(srt)), "srt") == srt.replace("we ", "We ").replace(
        "arrive", "arrive."
    )


def test_in_captions_sounds_are_not_speech_and_chevrons_change_the_speaker():
    srt = "1\n00:00:01,000 --> 00:00:02,000\n(door slams shut) >> good evening >> how are you\n"
    assert virgule.restore(read(srt)).text == "(door slams shut) >> Good evening. >> How are you?"


def test_an_aside_inside_a_segment_is_speech_as_in_plain_text():
    raw = "we drove up north (my brother peter works in london) for the weekend"
    segments = read(json.dumps({"segments": [{"start": 0, "end": 5, "text": raw}]}))
    result = virgule.restore(segments).text
    assert "north (my brother" in result and "works in London) for" in result


def test_a_bare_stretch_is_restored_and_the_punctuated_rest_left_almost_alone():
    good, raw = " ".join(interview()).split(), bare(" ".join(interview()[1:8:2])).split()
    result = virgule.restore(" ".join(good + raw)).split()
    assert sum(a != b for a, b in zip(good, result, strict=False)) <= 3
    assert sum(word.endswith(".") for word in result[len(good) :]) >= 8


def test_case_is_restored_to_punctuated_text():
    raw = "we met in paris. it was raining, so we stayed in."
    assert virgule.restore(raw) == "We met in Paris. It was raining, so we stayed in."


def test_a_possessive_that_is_set_apart_takes_no_capital():
    raw = "we read john hersey 's essay on cox 's bazar ."
    assert virgule.restore(raw).count(" 's ") == 2


@pytest.mark.parametrize("form", ["British/Australian", "Noroy-sur-Ourcq", "McBain", "O'Hara"])
def test_a_mixed_form_that_the_lexicon_lacks_is_guessed(pack, form):
    assert forms_of(form.lower(), pack, keep_own=False)[Case.MIXED] == form


def test_the_dots_of_initials_and_abbreviations_are_left_alone():
    text = "We asked Sgt. Low and Ann P. Hart about room no. 5 today. They had no idea."
    assert virgule.restore(text) == text


def test_a_plainly_wrong_mark_is_removed():
    text = "We went to the. Shop and bought some bread. Then we came home."
    assert virgule.restore(text) == "We went to the shop and bought some bread. Then we came home."


def test_a_higher_threshold_applies_fewer_marks_and_still_the_sure_names():
    raw = bare(" ".join(interview()))
    everything, sure = virgule.restore(raw), virgule.restore(raw, min_confidence=0.9)
    assert 0 < sure.count(".") < everything.count(".")
    assert " i " not in sure


def test_an_endless_line_is_broken_at_the_ends_of_sentences():
    paragraphs = list(virgule.restore(read(bare(" ".join(interview() * 2)))).paragraphs())
    assert len(paragraphs) >= 4
    assert all(each.text[0].isupper() and each.text[-1] in ".?!" for each in paragraphs)


def test_the_given_transcript_is_left_alone_and_times_carry_over(tmp_path):
    (tmp_path / "in.jsonl").write_text(timed("we are back", "A"))
    transcript = virgule.load(tmp_path / "in.jsonl")
    virgule.save(virgule.restore(transcript), tmp_path / "out.vtt")
    assert texts(transcript) == ["we", "are", "back"]
    assert (tmp_path / "out.vtt").read_text().endswith("00:00:01.000\n<v A>We are back.</v>\n\n")


def test_another_language_is_named_and_left_alone():
    text = "ieri siamo andati al mercato e abbiamo comprato pane e formaggio per la cena " * 2
    with pytest.warns(UserWarning, match="no language pack for 'it'"):
        assert virgule.restore(text) == text


def test_a_damaged_pack_is_an_error(pack, tmp_path):
    shutil.copytree(pack.folder, tmp_path / "pack", ignore=shutil.ignore_patterns("*.onnx"))
    (tmp_path / "pack/encoder.onnx").write_text("cut off")
    with pytest.raises(virgule.VirguleError, match="the language pack is damaged"):
        virgule.restore("hello", model=tmp_path / "pack")


def test_the_pack_is_under_100_megabytes(pack):
    assert sum(file.stat().st_size for file in pack.folder.iterdir()) < 100_000_000


def test_restoring_needs_no_torch_qt_or_socket():
    program = """
import sys
sys.addaudithook(lambda event, _: event.startswith("socket.") and print(event))
import virgule
print(virgule.restore("we are back"), {"torch", "transformers", "PySide6"} & set(sys.modules))
"""
    assert (
        subprocess.check_output([sys.executable, "-c", program], text=True)
        == "We are back. set()\n"
    )


def test_onnxruntimes_usage_reports_are_off(tmp_path):
    """When on, they first leave a device id and a queue in the home folder."""
    # A clean environment, as this process has already set the switch.
    kept = {name: os.environ[name] for name in ("PATH", "SYSTEMROOT") if name in os.environ}
    homes = dict.fromkeys(("HOME", "USERPROFILE"), str(tmp_path))
    result = run_virgule("restore", "-", input="we are back", env=kept | homes)
    assert result.stdout == "We are back."
    assert list(tmp_path.iterdir()) == []


def test_reported_speech_gets_its_quotation_marks():
    raw = "so i went up to him and i said where is my money and he said i don't know"
    assert 'said, "Where is my money?"' in virgule.restore(raw)
