import json

import pytest

from support import read, write
from virgule.transcript.word import Cue, Style


def test_automatic_captions_have_word_times():
    events = [
        {"tStartMs": 0, "dDurationMs": 9000, "id": 1},
        {
            "tStartMs": 100,
            "dDurationMs": 5000,
            "segs": [{"utf8": "low"}, {"utf8": " tide", "tOffsetMs": 400}],
        },
        {"tStartMs": 1990, "aAppend": 1, "segs": [{"utf8": "\n"}]},
        {"tStartMs": 2000, "dDurationMs": 1000, "segs": [{"utf8": "today"}]},
    ]
    words = read(json.dumps({"events": events})).words
    assert [(word.text, word.start, word.end, word.estimated) for word in words] == [
        ("low", 100, 500, False),
        ("tide", 500, 2000, False),
        ("today", 2000, 3000, False),
    ]


def test_typed_captions_keep_their_cues_lines_and_pens():
    segments = [{"utf8": "low tide\n"}, {"utf8": "today", "pPenId": 1}]
    events = [{"tStartMs": 1000, "dDurationMs": 2000, "segs": segments}]
    transcript = read(
        json.dumps({"wireMagic": "pb3", "pens": [{}, {"iAttr": 1}], "events": events})
    )
    assert transcript.cues == [Cue(1000, 3000)]
    assert all(word.estimated for word in transcript.words)
    assert transcript.words[2].style is Style.ITALIC
    assert "\nlow tide\n<i>today</i>\n" in write(transcript, "srt")


@pytest.mark.parametrize("declaration", ["", '<?xml version="1.0" encoding="utf-8" ?>'])
@pytest.mark.parametrize(
    "content",
    [
        '<transcript><text start="1.5" dur="2">it&amp;#39;s low\n&lt;i&gt;tide&lt;/i&gt;</text>'
        '<text start="4"/><text start="5" dur="1">salt &amp;amp; tea</text></transcript>',
        '<timedtext><window id="1" t="0"/><text t="1500" d="2000">it&amp;#39;s low\n&lt;i&gt;tide'
        '</text><text t="5000" d="1000">salt &amp;amp; tea</text></timedtext>',
        '<timedtext format="3"><head><pen id="1" i="1" b="0"/></head><body><p t="1500" d="2000">'
        'it&#39;s low<br/><s p="1">tide</s></p><p t="5000" d="1000">salt &amp; tea</p></body>'
        "</timedtext>",
    ],
    ids=["srv1", "srv2", "srv3"],
)
def test_xml_captions(declaration, content):
    assert write(read(declaration + content), "srt") == (
        "1\n00:00:01,500 --> 00:00:03,500\nit's low\n<i>tide</i>\n\n"
        "2\n00:00:05,000 --> 00:00:06,000\nsalt & tea\n\n"
    )


@pytest.mark.parametrize(
    "body",
    [
        '<text t="100" d="5000">low</text><text t="500" d="4600" append="1"> tide</text>'
        '<text t="2000" d="1000">today</text>',
        '<body><p t="100" d="5000"><s>low</s><s t="400"> tide</s></p><p t="1990" a="1">\n</p>'
        '<p t="2000" d="1000"><s>today</s></p></body>',
    ],
    ids=["srv2", "srv3"],
)
def test_automatic_xml_captions_have_word_times(body):
    words = read(f"<timedtext>{body}</timedtext>").words
    assert [(word.text, word.start, word.end, word.estimated) for word in words] == [
        ("low", 100, 500, False),
        ("tide", 500, 2000, False),
        ("today", 2000, 3000, False),
    ]
