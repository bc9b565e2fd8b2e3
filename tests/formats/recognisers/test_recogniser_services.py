import json

import pytest

from outlines import turns
from support import read, texts
from virgule.formats.contract import FormatError
from virgule.formats.recognisers.fields import label, language_code, probability


def load(value):
    return read(json.dumps(value, indent=1))


def rows(transcript):
    return [(w.text, w.start, w.end, w.speaker, w.confidence) for w in transcript.words]


@pytest.mark.parametrize(
    ("given", "code"),
    [("en-US", "en"), ("pt_br", "pt"), ("German", "de"), ("cmn-Hans-CN", "zh"), ("auto", None)],
)
def test_language_codes(given, code):
    assert language_code(given) == code


@pytest.mark.parametrize(
    ("given", "value"),
    [("0.5", 0.5), (0, 0.0), (1.0001, 1.0), (-1, None), ("nan", None), ([], None)],
)
def test_confidence_is_a_probability_or_none(given, value):
    assert probability(given) == value


@pytest.mark.parametrize(
    ("given", "name"), [(0, "Speaker 0"), (1.0, "Speaker 1"), (float("nan"), None), (" A ", "A")]
)
def test_speakers_labels(given, name):
    assert label(given) == name


def amazon_item(text, start=None, **more):
    if start is None:
        return {"type": "punctuation", "alternatives": [{"content": text, "confidence": "0.0"}]}
    times = {"start_time": str(start), "end_time": str(start + 0.5)}
    best = {"content": text, "confidence": "0.75"}
    return {"type": "pronunciation", "alternatives": [best], **times, **more}


def test_amazon_marks_join_their_word():
    items = [amazon_item("well", 1), amazon_item(","), amazon_item("¿"), amazon_item("sí", 2)]
    transcript = load({"results": {"items": items, "language_code": "es-US"}})
    assert rows(transcript) == [("well,", 1000, 1500, None, 0.75), ("¿sí", 2000, 2500, None, 0.75)]
    assert transcript.language == "es"


def test_amazon_speakers_on_items_or_listed_apart():
    labels = {"segments": [{"speaker_label": "spk_1", "items": [amazon_item("no", 2)]}]}
    items = [amazon_item("tea", 1, speaker_label="spk_0"), amazon_item("?"), amazon_item("no", 2)]
    transcript = load({"results": {"items": items, "speaker_labels": labels}})
    assert turns(transcript) == [("spk_0", "tea?"), ("spk_1", "no")]


@pytest.mark.parametrize("listed_again", [False, True])
def test_amazon_channels(listed_again):
    left = [amazon_item("late", 5, channel_label="ch_0"), amazon_item(".")]
    right = [amazon_item("early", 1, channel_label="ch_1"), amazon_item("!")]
    channels = [{"channel_label": "ch_0", "items": left}, {"channel_label": "ch_1", "items": right}]
    results = {"channel_labels": {"channels": channels}, "items": (left + right) * listed_again}
    assert turns(load({"results": results})) == [("ch_1", "early!"), ("ch_0", "late.")]


def test_amazon_chinese_has_no_spaces():
    items = [amazon_item("今天", 1), amazon_item("下雨", 2), amazon_item("。")]
    transcript = load({"results": {"items": items}})
    assert (texts(transcript), transcript.text) == (["今天", "下雨。"], "今天下雨。")


def test_amazon_text_alone():
    assert load({"results": {"transcripts": [{"transcript": "tea now"}]}}).text == "tea now"


def google_result(text, *words, **more):
    return {"alternatives": [{"transcript": text, "words": list(words)}], **more}


def google_word(text, start, **more):
    return {"word": text, "startTime": f"{start}s", "endTime": f"{start}.500s", **more}


@pytest.mark.parametrize(
    "word",
    [
        {"startTime": "0s", "endTime": "1.500s", "speakerTag": 1},
        {"endOffset": "1.500s", "speakerLabel": "1"},
        {"start_time": {}, "end_time": {"seconds": "1", "nanos": 500000000}, "speaker_tag": 1},
    ],
)
def test_google_spellings(word):
    result = google_result("Tea.", {"word": "tea", "confidence": 0.5, **word}, languageCode="en-gb")
    transcript = load({"done": True, "response": {"results": [result]}})
    assert rows(transcript) == [("Tea.", 0, 1500, "Speaker 1", 0.5)]
    assert transcript.language == "en"


@pytest.mark.parametrize("last_text", ["", "Tea? No."])
@pytest.mark.parametrize("earlier_words", [False, True])
def test_google_repeats_the_words_with_their_speakers(last_text, earlier_words):
    results = [
        google_result(
            "Tea?", *[google_word("Tea?", 0, speakerTag=0)] * earlier_words, channelTag=1
        ),
        google_result(" No.", *[google_word("No.", 2)] * earlier_words, channelTag=1),
        google_result(
            last_text, google_word("Tea?", 0, speakerTag=1), google_word("No.", 2, speakerTag=2)
        ),
    ]
    assert rows(load({"results": results})) == [
        ("Tea?", 0, 500, "Speaker 1", None),
        ("No.", 2000, 2500, "Speaker 2", None),
    ]


def test_google_results_that_each_list_all_words_so_far():
    first, second = google_word("tea", 0, speakerTag=1), google_word("no", 2, speakerTag=2)
    results = [google_result("tea", first), google_result("no", first, second)]
    assert turns(load({"results": results})) == [("Speaker 1", "tea"), ("Speaker 2", "no")]


def test_google_keeps_a_real_repetition():
    results = [google_result("yes", google_word("yes", i, speakerLabel="1")) for i in (0, 1)]
    assert texts(load({"results": results})) == ["yes", "yes"]


def test_google_channels_without_word_times():
    results = [
        google_result("tea", resultEndTime="1s", channelTag=1),
        {"resultEndTime": "4s", "channelTag": 1},
        google_result("good", resultEndTime="5s", channelTag=1),
        google_result("yes", resultEndTime="3s", channelTag=2),
    ]
    transcript = load({"results": results})
    assert turns(transcript) == [("Channel 1", "tea"), ("Channel 2", "yes"), ("Channel 1", "good")]
    assert transcript.words[2].start == 4000


def test_google_japanese_readings_are_not_text():
    words = google_word("雨|アメ", 0), google_word("だ|ダ", 1)
    transcript = load({"results": [google_result("雨だ", *words)]})
    assert [row[:2] for row in rows(transcript)] == [("雨", 0), ("だ", 1000)]


def test_google_batch():
    files = {
        "gs://b/1.wav": {"inlineResult": {"transcript": {"results": [google_result("one")]}}},
        "gs://b/2.wav": {"error": {"message": "bad audio"}},
        "gs://b/3.wav": {"transcript": {"results": [google_result("three")]}},
    }
    transcript = load({"results": files})
    assert transcript.text == "one\n\nthree"
    assert transcript.warnings == [
        "the job for gs://b/2.wav failed: bad audio",
        "holds 2 recordings; times start again with each",
    ]


def ticks(start, length):
    spelled = {"offset": f"PT{start}S", "duration": f"PT{length}S"}
    return {"offsetInTicks": start * 1e7, "durationInTicks": length * 1e7, **spelled}


def test_azure_batch_gives_the_display_text_the_times_of_the_spoken_words():
    spoken = enumerate("about twenty five percent left".split())
    words = [{"word": text, "confidence": 0.5, **ticks(i, 1)} for i, text in spoken]
    best = {"display": "About 25% left.", "confidence": 0.9, "words": words}
    phrase = {"speaker": 1, "channel": 0, "locale": "en-US", "nBest": [best], **ticks(0, 5)}
    transcript = load({"recognizedPhrases": [phrase]})
    assert rows(transcript) == [
        ("About", 0, 1000, "Speaker 1", 0.5),
        ("25%", 1000, 4000, "Speaker 1", 0.5),
        ("left.", 4000, 5000, "Speaker 1", 0.5),
    ]
    assert transcript.language == "en"


def test_azure_batch_channels_and_a_failed_phrase():
    shown = {"display": "Yes.", "displayWords": [{"displayText": "Yes.", **ticks(4, 1)}]}
    phrases = [
        {"channel": 0, "nBest": [shown], **ticks(3, 3)},
        {"channel": 1, "nBest": [{"display": "Tea?"}], **ticks(1, 1)},
        {"channel": 1, "recognitionStatus": "Failure", **ticks(65, 1)},
    ]
    transcript = load({"recognizedPhrases": phrases})
    assert rows(transcript) == [
        ("Tea?", 1000, 2000, "Channel 1", None),
        ("Yes.", 4000, 5000, "Channel 0", None),
    ]
    assert transcript.warnings == ["recognition failed at 01:05: Failure"]


@pytest.mark.parametrize("unit", ["Milliseconds", ""])
def test_azure_fast(unit):
    times = {f"offset{unit}": 0, f"duration{unit}": 240}
    phrase = {"text": "Tea.", "speaker": 0, "confidence": 0.5, **times}
    transcript = load({"phrases": [phrase | {"words": [{"text": "Tea.", **times}]}]})
    assert rows(transcript) == [("Tea.", 0, 240, "Speaker 0", 0.5)]


def test_azure_sdk_results_one_a_line():
    words = [{"Word": "tea", "Offset": 5_000_000, "Duration": 2_000_000}]
    best = {"Display": "Tea?", "Confidence": 0.5, "Words": words}
    simple = {"DisplayText": "No.", "Offset": 10_000_000, "Duration": 10_000_000}
    results = [{"SpeakerId": "Guest-1", "NBest": [best]}, {"SpeakerId": "Unknown", **simple}]
    lines = [json.dumps({"RecognitionStatus": "Success"} | result) for result in results]
    assert rows(read("\n".join(lines))) == [
        ("Tea?", 500, 700, "Guest-1", 0.5),
        ("No.", 1000, 2000, None, None),
    ]


def test_azure_sdk_statuses_as_numbers():
    results = [{"RecognitionStatus": 0, "DisplayText": "No."}, {"RecognitionStatus": 5}]
    assert (load(results).text, load(results).warnings) == ("No.", [])


def deepgram(*channels, **more):
    def word(text, start, end, speaker=None):
        times = {"start": start, "end": end, "confidence": 1, "speaker": speaker}
        return {"word": text.strip("?.").lower(), "punctuated_word": text, **times}

    listed = [{"alternatives": [{"words": [word(*w) for w in each]}], **more} for each in channels]
    return load({"results": {"channels": listed}})


def test_deepgram():
    transcript = deepgram([("Tea?", 0, 1, 0), ("No.", 1, 2, 1)], detected_language="en")
    assert rows(transcript) == [
        ("Tea?", 0, 1000, "Speaker 0", 1.0),
        ("No.", 1000, 2000, "Speaker 1", 1.0),
    ]
    assert transcript.language == "en"


def test_an_interrupted_speaker_finishes_the_sentence():
    left = [("We", 0, 1), ("left", 1, 2), ("early.", 2, 3), ("Why?", 3, 4)]
    right = [("Oh", 0.5, 1.5), ("really.", 1.5, 2.5)]
    assert turns(deepgram(left, right)) == [
        ("Channel 0", "We left early."),
        ("Channel 1", "Oh really."),
        ("Channel 0", "Why?"),
    ]


def test_quick_turns_without_marks():
    left, right = (
        [("yes", 0, 0.3, 0), ("yes", 0.7, 1, 0), ("so", 1, 2, 0)],
        [("right", 0.3, 0.6, 0)],
    )
    assert turns(deepgram(left, right)) == [
        ("Channel 0 Speaker 0", "yes"),
        ("Channel 1 Speaker 0", "right"),
        ("Channel 0 Speaker 0", "yes so"),
    ]


def test_a_long_pause_alone_does_not_end_a_turn():
    left = [("the", 0, 1), ("green", 4, 5), ("one", 5, 6)]
    assert turns(deepgram(left, [("good", 7, 8)]))[0] == ("Channel 0", "the green one")


def test_a_silent_channel_makes_no_speakers():
    assert turns(deepgram([("tea", 0, 1)], [])) == [(None, "tea")]


def assembly_word(text, start, **more):
    return {"text": text, "start": start, "end": start + 200, "confidence": 0.5, **more}


@pytest.mark.parametrize("form", ["words", "utterances", "sentences", "list"])
def test_assemblyai(form):
    words = [assembly_word("Tea?", 0, speaker="A"), assembly_word("No.", 900, speaker="B")]
    groups = [word | {"words": [word]} for word in words]
    root = groups if form == "list" else {form: words if form == "words" else groups}
    assert rows(load(root)) == [("Tea?", 0, 200, "A", 0.5), ("No.", 900, 1100, "B", 0.5)]


def test_assemblyai_paragraphs():
    paragraphs = [{"words": [assembly_word(text, 0)]} for text in ("One.", "Two.")]
    assert load({"paragraphs": paragraphs}).text == "One.\n\nTwo."


def test_assemblyai_channels():
    heard = [("We", 0, "1"), ("Oh.", 100, "2"), ("left.", 200, "1")]
    words = [assembly_word(text, start, channel=channel) for text, start, channel in heard]
    transcript = load({"status": "completed", "words": words, "language_code": "en_us"})
    assert turns(transcript) == [("Channel 1", "We left."), ("Channel 2", "Oh.")]
    assert transcript.language == "en"


def rev_element(value, start=None):
    if start is None:
        return {"type": "punct", "value": value}
    return {"type": "text", "value": value, "ts": start, "end_ts": start + 1, "confidence": 1}


def test_revai():
    first = [("Tea", 0), (",",), (" ",), ('"',), ("now", 1), ('"',), (" ",), ("a", 2), ("b", 3)]
    second = [{"type": "unknown", "value": "<inaudible>"}, rev_element(".")]
    monologues = [
        {"speaker": 0, "elements": [rev_element(*each) for each in first]},
        {"speaker": 1, "speaker_info": {"display_name": "Host"}, "elements": second},
    ]
    transcript = load({"monologues": monologues})
    assert turns(transcript) == [("Speaker 0", 'Tea, "now" a b'), ("Host", "<inaudible>.")]
    assert rows(transcript)[1] == ('"now"', 1000, 2000, "Speaker 0", 1.0)


def matics(text, start, kind="word", speaker="S1", **more):
    best = {"content": text, "confidence": 0.5, "speaker": speaker, "language": "es"}
    return {
        "type": kind,
        "start_time": start,
        "end_time": start + 1,
        "alternatives": [best],
        **more,
    }


def test_speechmatics_marks_attach_where_they_say():
    results = [
        matics("¿", 0, "punctuation", attaches_to="next"),
        matics("té", 1),
        matics("/", 2, "punctuation", attaches_to="both"),
        matics("café", 2),
        matics("?", 3, "punctuation", attaches_to="previous"),
        matics("no", 5, speaker="UU"),
        matics(".", 6, "punctuation", speaker="UU"),
    ]
    transcript = load({"results": results})
    assert rows(transcript) == [
        ("¿té/café?", 1000, 3000, "S1", 0.5),
        ("no.", 5000, 6000, None, 0.5),
    ]
    assert transcript.language == "es"


def test_speechmatics_entities_turns_and_unknown_items():
    written = [matics("3", 0), matics("May", 4)]
    results = [
        matics("3 May", 0, "entity", written_form=written, spoken_form=[matics("third", 0)]),
        {"type": "speaker_change"},
        matics("hum", 6, "noise"),
    ]
    transcript = load({"results": results})
    assert (transcript.text, transcript.words[1].start) == ("3 May\n\nhum", 4000)


def test_speechmatics_channels():
    heard = [("we", 0, "Agent"), ("oh", 0.5, "Caller"), ("left", 1, "Agent")]
    results = [matics(text, start, speaker="UU", channel=name) for text, start, name in heard]
    assert turns(load({"results": results})) == [("Agent", "we left"), ("Caller", "oh")]


VOSK_WORD = {"word": "tea", "start": 1, "end": 2, "conf": 1}
VOSK_TERM = {"text": "tea", "start": 1, "end": 2, "confidence": 1}


@pytest.mark.parametrize(
    "root",
    [
        {"result": [VOSK_WORD], "text": "tea"},
        [{"text": ""}, {"partial": "t"}, {"result": [VOSK_WORD], "text": "tea"}],
        [{"content": "tea", "words": [VOSK_WORD]}],
        {"alternatives": [{"text": "tea", "result": [VOSK_WORD]}, {"text": "sea"}]},
        {"monologues": [{"speaker": {"id": "unknown", "name": None}, "terms": [VOSK_TERM]}]},
    ],
)
def test_vosk(root):
    assert rows(load(root)) == [("tea", 1000, 2000, None, 1.0)]


def test_vosk_without_word_times_and_cut_short():
    results = [{"text": "tea is"}, {"text": "up"}]
    assert read("".join(json.dumps(each, indent=1) for each in results)).text == "tea is up"
    transcript = load([*results, {"partial": "come"}, {"partial": "come in"}])
    assert transcript.text == "tea is up come in"
    assert "had not finished" in transcript.warnings[0]


@pytest.mark.parametrize(
    ("root", "message"),
    [
        (
            {"status": "error", "error": "no audio", "text": None, "audio_url": ""},
            "failed: no audio",
        ),
        ({"status": "queued", "text": None, "words": []}, r"not finished \(queued\)"),
        ({"TranscriptionJob": {"FailureReason": "bad\nrate"}}, "failed: bad rate"),
        ({"TranscriptionJob": {"TranscriptionJobStatus": "COMPLETED"}}, "holds no transcript"),
        ({"status": "FAILED"}, "its status is failed"),
        ({"done": True, "error": {"code": 3, "message": "too long"}}, "failed: too long"),
        ({"metadata": {"@type": "x/google.cloud.speech.v1.Metadata"}}, "not finished"),
        ({"results": {"gs://b/a": {"error": {"message": "too long"}}}}, "failed: too long"),
        ({"results": {"gs://b/a": {"cloudStorageResult": {"uri": "gs://b/t"}}}}, "at gs://b/t"),
        ({"status": "Failed", "properties": {"error": {"message": "no URL"}}}, "failed: no URL"),
        ({"RecognitionStatus": "NoMatch"}, "failed at 00:00: NoMatch"),
        ({"err_code": "Bad Request", "err_msg": "corrupt"}, "failed: corrupt"),
        ({"status": "failed", "failure_detail": "empty"}, "failed: empty"),
        ({"job": {"status": "rejected", "errors": [{"message": "empty"}]}}, "failed: empty"),
        ({"job": {"status": "running"}}, "not finished"),
    ],
)
def test_a_job_without_a_transcript_names_the_cause(root, message):
    with pytest.raises(FormatError, match=message):
        load(root)


def test_matching_recovers_after_stretches_that_differ():
    spoken = "one two a b".split() * 300
    words = [{"word": text, **ticks(i, 1)} for i, text in enumerate(spoken)]
    best = {"display": "12 a b " * 300, "words": words}
    transcript = load({"recognizedPhrases": [{"nBest": [best]}]})
    assert [row[:3] for row in rows(transcript)[-3:]] == [
        ("12", 1_196_000, 1_198_000),
        ("a", 1_198_000, 1_199_000),
        ("b", 1_199_000, 1_200_000),
    ]
