import shutil
from contextlib import closing
from pathlib import Path

import pytest

import virgule
from support import read
from virgule.project.journal import Journal
from virgule.transcript.transcript import SECOND_OPINION_FACT
from virgule.wording.misheard.stored import restored, stored

FIXTURES = Path(__file__).parents[1] / "project"


def test_a_project_of_format_5_and_an_autosave_of_format_3_keep_their_findings(tmp_path):
    project = virgule.load(FIXTURES / "format-5.virgule")
    with closing(Journal(Path(shutil.copy(FIXTURES / "autosave-3.sqlite", tmp_path)))) as journal:
        texts = project.facts[SECOND_OPINION_FACT], journal.second_opinion()
    for text in texts:
        (heard, ((position, suggestion),), _), recording = restored(project.words, text)
        assert (len(heard), recording, project.words[position].text) == (4, 1234, "tied")
        assert (suggestion.confidence, suggestion.offers) == (0.9, (("tide", 0.8),))


def test_only_the_passage_that_changed_counts_as_unheard():
    words = read("so " * 200).words
    text = stored(words, {word.id for word in words}, [], 1)
    words[70] = words[70]._replace(text="no")
    words[10] = words[10]._replace(text="So,")
    assert restored(words, text)[0].cleared == set(range(200)) - set(range(50, 100))


@pytest.mark.parametrize(
    "text", ["", "[]", '{"passages": [[0]]}', '{"passages": [], "findings": [7]}']
)
def test_damaged_findings_are_dropped(text):
    assert restored(read("so we left").words, text) is None
