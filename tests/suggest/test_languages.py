"""The languages of the multilingual pack. Every text here was written for these tests."""

import json
import re
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import virgule
from support import read, replace_text, run_virgule, texts, write
from virgule.learning.examples import Example
from virgule.learning.passages import Passage, Seen
from virgule.suggest.packs.choice import choose_packs
from virgule.suggest.restoration import reviewed
from virgule.transcript.conventions import conventions_of
from virgule.transcript.decisions import decide
from virgule.transcript.edit import Origin
from virgule.transcript.history import History
from virgule.transcript.identification import LanguagePreferences
from virgule.transcript.marks import Mark
from virgule.transcript.suggestion import Decision
from virgule.transcript.tokens import tokenize, word_key

FINISHED = {
    "de": "Ich glaube, dass die Straße nach Berlin gesperrt ist. Wir nehmen deshalb den Zug.",
    "es": "Muchas gracias, señor presidente. ¿Por qué no ha venido usted hoy a Madrid?",
    "fr": "Je pense que l'Allemagne a beaucoup changé. Qu'allez-vous faire à Paris\u00a0?",
    "pl": "Myślę, że pociąg do Warszawy już odjechał. Czy możemy pojechać jutro?",
    "zh": "因为今天下雨，所以我们没有去公园。你明天有时间吗？",
}
ENGLISH = "we think that the train has left and that there is not another one today"
ITALIAN = "ieri siamo andati al mercato e abbiamo comprato pane e formaggio per la cena " * 2


def stripped(text):
    return re.sub("[,.?!¿¡，。？\u00a0]", "", text).lower()


@pytest.mark.parametrize("language", FINISHED)
def test_each_language_is_found_and_written_its_own_way(language):
    assert choose_packs(read(stripped(FINISHED[language]))).pack.language == language
    assert virgule.restore(stripped(FINISHED[language])) == FINISHED[language]


@pytest.mark.parametrize("language", FINISHED)
def test_a_finished_text_is_left_alone(language):
    assert virgule.restore(FINISHED[language]) == FINISHED[language]


def test_each_paragraph_gets_its_own_language_and_one_without_a_pack_gets_nothing():
    turns = [ENGLISH * 3, stripped(FINISHED["pl"]), ITALIAN.strip(), stripped(FINISHED["zh"])]
    with pytest.warns(UserWarning, match="in some paragraphs, .* for 'it'"):
        result = virgule.restore("\n\n".join(turns)).split("\n\n")
    assert result[0].startswith("We think")
    assert result[1:] == [FINISHED["pl"], turns[2], FINISHED["zh"]]


def test_a_short_paragraph_takes_its_documents_language():
    choice = choose_packs(read(f"{stripped(FINISHED['de'])}\n\nokay so"))
    assert (choice.pack.language, choice.others) == ("de", {})


def test_a_short_document_takes_the_users_default():
    assert choose_packs(read("ja gut")).pack.language == "en"
    LanguagePreferences("de").store()
    assert choose_packs(read("ja gut")).pack.language == "de"


@pytest.mark.parametrize(
    ("default", "text", "language"),
    [
        ("en", "czy możemy pojechać jutro", "pl"),
        ("en", "wo ist denn der bahnhof", "de"),
        ("en", "josé garcía visited münchen", "en"),
        ("en", "ben met olga", "en"),
        ("de", "okay dann bis morgen", "de"),
    ],
)
def test_a_few_words_overrule_the_default_only_if_they_cannot_be_in_it(default, text, language):
    LanguagePreferences(default).store()
    assert choose_packs(read(text)).pack.language == language


def test_traditional_characters_get_the_marks_of_simplified_ones():
    finished = "因為今天下雨，所以我們沒有去公園。你明天有時間嗎？"
    assert virgule.restore(stripped(finished)) == finished


@pytest.mark.parametrize("name", ["pl", "pl-PL", "Polish"])
def test_the_user_can_name_the_language(name):
    assert choose_packs(read(ENGLISH), name).pack.language == "pl"


def test_english_alone_never_loads_the_multilingual_pack():
    code = (
        "import virgule; from virgule.suggest.taggers import encoder as tagger;"
        f"virgule.restore({ENGLISH!r}); print(tagger.load_encoder.cache_info().currsize)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "1\n"


def question_decided(text, chosen):
    transcript = read(text)
    review = reviewed(transcript, choose_packs(transcript, "es"))
    placed = list(review.suggestions())[-1]
    edit = decide(review.transcript, [Decision(*placed, chosen)], Origin.DECISION)
    History(review.transcript).apply(edit)
    return review.transcript.text


@pytest.mark.parametrize(
    ("chosen", "result"),
    [
        (Mark.QUESTION, "¿por qué no ha venido usted?"),
        (Mark.EXCLAMATION, "¡por qué no ha venido usted!"),
        (Mark.STOP, "por qué no ha venido usted."),
        (None, "por qué no ha venido usted"),
    ],
)
def test_a_spanish_mark_and_its_opener_are_one_decision(chosen, result):
    assert question_decided("por qué no ha venido usted", chosen) == result


def test_a_spanish_question_that_lacks_its_opener_gets_one():
    result = virgule.restore("Muchas gracias. Por qué no ha venido usted?", language="es")
    assert result == "Muchas gracias. ¿Por qué no ha venido usted?"


def test_a_mark_follows_a_unit_that_stands_apart():
    result = virgule.restore("das sind mehr als 3 %", language="de")
    assert result == "Das sind mehr als 3 %."


def test_an_ordinals_dot_starts_no_sentence():
    assert "3. großen" in virgule.restore("Wir sind beim 3. großen Treffen.", language="de")


def test_an_abbreviation_in_two_halves_starts_no_sentence():
    text = "wir haben viel besprochen, z. B. mit dem Minister, d. h. mit der Regierung."
    assert virgule.restore(text, language="de") == "W" + text[1:]


def test_a_line_comes_back_for_each_line_read_with_lone_quotes(tmp_path):
    words = 'to był bardzo dobry rok " powiedział prezes " czekamy na następny "'.split()
    words.insert(0, '"')
    (path := tmp_path / "in.jsonl").write_text(
        "".join(json.dumps({"text": word}) + "\n" for word in words)
    )
    result = run_virgule("restore", path, "--to", "jsonl", "--language", "pl")
    written = [json.loads(line)["text"] for line in result.stdout.splitlines()]
    assert [text.lower().rstrip(",.?!:–\u00a0") for text in written] == words
    assert written[-1] == '".'


def test_chinese_is_cut_into_characters_around_its_latin_words():
    assert (
        texts(read("我用iPhone 15拍了3.9秒，“好”[音乐]"))
        == "我 用 iPhone 15 拍 了 3.9 秒， “好” [音 乐]".split()
    )


@pytest.mark.parametrize(
    "heard",
    [
        "因为今天下雨 所以我们没有去公园 你明天有时间吗",
        "因为今天下雨\u3000所以我们没有去公园\u3000你明天有时间吗",
        "因为今天下雨,所以我们没有去公园。你明天有时间吗?",
    ],
)
def test_a_chinese_mark_replaces_a_space_or_a_narrow_mark(heard):
    assert virgule.restore(heard) == FINISHED["zh"]


def test_chinese_that_is_spaced_by_the_word_keeps_its_spaces():
    heard = "因为 今天 下雨 所以 我们 没有 去 公园"
    assert virgule.restore(heard) == "因为 今天 下雨， 所以 我们 没有 去 公园。"


def test_chinese_captions_keep_their_lines_and_become_prose_without_spaces():
    srt = "1\n00:00:01,000 --> 00:00:04,000\n{}\n\n2\n00:00:04,000 --> 00:00:06,000\n{}\n"
    restored = virgule.restore(
        read(srt.format("因为今天下雨 所以我们\n没有去公园", "你明天有时间吗"))
    )
    assert write(restored, "srt") == srt.format(
        "因为今天下雨，所以我们\n没有去公园。", "你明天有时间吗？"
    )
    assert write(restored, "txt") == FINISHED["zh"] + "\n"


@pytest.mark.parametrize(("repeats", "paragraphs"), [(1, 1), (3, 5)])
def test_chinese_blocks_run_on_only_if_they_would_fit_a_caption(repeats, paragraphs):
    text = "\n\n".join([stripped(FINISHED["zh"]) * repeats] * 5)
    assert len(list(read(text).paragraphs())) == paragraphs


def test_chinese_json_lines_have_a_space_only_where_they_say_so():
    lines = "".join(json.dumps({"text": word}) + "\n" for word in ["你们", "好", "ok", "再见"])
    assert read(lines, ".jsonl").text == "你们好 ok 再见"
    for text in ("你 们 好", "你们 好", "你们好"):
        assert read(write(read(text), "jsonl"), ".jsonl").text == text


def test_chinese_rows_have_a_space_only_where_the_table_says_so():
    rows = "0,你们{0}\n1,好 再见{0}\n2,ok{0}\n"
    assert read("start,text\n" + rows.format(""), ".csv").text == "你们好 再见 ok"
    assert read("start,text,joined\n" + rows.format(","), ".csv").text == "你们 好 再见 ok"


def test_a_small_sharp_s_does_not_end_a_run_of_capitals():
    shouted = stripped(FINISHED["de"]).upper().replace("STRASSE", "STRAßE")
    assert virgule.restore(shouted) == FINISHED["de"]


def test_a_french_mark_stays_with_its_word_in_a_file():
    again = read(json.dumps({"text": "quoi\u00a0?"}), ".jsonl")
    assert texts(again) == texts(read("quoi\u00a0?")) == ["quoi\u00a0?"]


WORDS = st.sampled_from(
    [
        *"ß straße l'été ¿ qué 你 好吗 iphone 3,9 🙂 ทดสอบ 𠮷 привет \" % İ a.org/x?y=1".split(),
        "ż" * 300,
    ]
)


@settings(max_examples=25)
@given(st.lists(WORDS, min_size=1, max_size=30), st.sampled_from(list(FINISHED)))
def test_any_words_come_back_whole(words, language):
    def keys(text):
        return [key for word, _ in tokenize(text) if (key := word_key(word))]

    text = " ".join(words)
    assert keys(virgule.restore(text, language=language)) == keys(text)


@given(st.text("你好，。“”a1 .(（）)\u00a0?«»\n", max_size=20))
def test_cutting_loses_no_character(text):
    assert "".join(word + space for word, space in tokenize(text)) == text.lstrip()


@pytest.mark.parametrize("name", ["srt", "vtt", "sbv", "ass", "ttml", "txt", "md", "jsonl", "csv"])
def test_a_french_space_is_saved_and_can_be_edited_again(name):
    cue = read("1\n00:00:01,000 --> 00:00:04,000\nque fais-tu\ndemain matin\n")
    opened = cue if name == "md" else read(write(cue, name), f".{name}")
    saved = write(replace_text(opened, "matin", "matin\u00a0?"), name)
    if name == "md":
        assert "matin\u00a0?" in saved
        return
    again = read(saved, f".{name}")
    assert texts(again)[-1] == "matin\u00a0?"
    edited = read(write(replace_text(again, "matin\u00a0?", "soir."), name), f".{name}")
    assert texts(edited) == ["que", "fais-tu", "demain", "soir."]


def test_an_elision_that_opens_a_sentence_is_no_name():
    transcript = read("je pense que l'allemagne va bien")
    review = reviewed(transcript, choose_packs(transcript, "fr"))
    review.set_terms("glossary", ["L'Allemagne"])
    assert "l'Allemagne" in [each.suggestion.value for each in review.suggestions()]
    words = read("Il pleut. C'est vrai. L'Europe attend.").words
    example = Example.of(Passage.of(words, *[Seen.READ * len(words)] * 2), conventions_of("fr"))
    assert example.forms[2:5] == ["c'est", "vrai", "l'Europe"]


def test_a_text_too_short_to_tell_is_in_the_language_that_its_file_states():
    file = {"language": "de", "segments": [{"start": 0, "end": 1, "text": "ja gut"}]}
    assert choose_packs(read(json.dumps(file))).pack.language == "de"
    file["segments"][0]["text"] = ENGLISH
    assert choose_packs(read(json.dumps(file))).pack.language == "en"


@pytest.mark.parametrize(
    ("change", "cause"),
    [({"version": 99}, "another release"), ({"kind": None}, "another release"), ({}, "damaged")],
)
def test_a_user_pack_that_cannot_be_used_is_named_and_skipped(pack, home, change, cause):
    folder = home / "packs/mine"
    folder.mkdir(parents=True)
    manifest = json.loads((pack.folder / "manifest.json").read_text()) | change
    (folder / "manifest.json").write_text(json.dumps(manifest))
    with pytest.warns(UserWarning, match=f"skipped .*mine: .*{cause}"):
        assert virgule.restore("we are back") == "We are back."


@pytest.mark.parametrize(
    ("language", "raw", "part"),
    [
        ("de", "ich sage ihnen eines das wird nicht funktionieren", "eines: Das wird"),
        ("de", "wir brauchen drei dinge mehr zeit mehr geld und gute leute", ": mehr Zeit"),
        ("es", "qué pena que no puedas venir", "¡Qué pena que no puedas venir!"),
        ("es", "feliz cumpleaños", "¡Feliz cumpleaños!"),
        ("es", "hola a todos", "Hola a todos"),
        ("es", "qué bonito es este lugar madre mía no me lo puedo creer", "lugar! ¡Madre mía! No"),
        ("de", "ach du meine güte das ist ja unglaublich", "Ach du meine Güte"),
        ("de", "das war schon ein bisschen teuer gell", "teuer, gell"),
        ("de", "willst du tee oder kaffee", "Tee oder Kaffee"),
        ("zh", "如果你喜欢这个视频请记得点赞我们下次再见", "点赞，我们下次再见"),
        ("es", "y tú qué opinas", "tú qué opinas?"),
    ],
)
def test_conventions_mend_what_a_parliament_does_not_teach(language, raw, part):
    assert part in virgule.restore(raw, language=language)
