import pytest

import virgule
from support import run_virgule
from virgule.transcript.tokens import word_key

RAW = "um so we we moved twenty five servers to cooper netties and grpc last year"


def bare(text):
    return " ".join(map(word_key, text.split()))


def test_no_word_changes_unless_asked():
    assert bare(virgule.restore(RAW)) == RAW


def test_each_keyword_makes_only_its_own_changes():
    assert bare(virgule.restore(RAW, clean_read=True)) == RAW.replace("um so we", "so")
    assert bare(virgule.restore(RAW, figures=True)) == RAW.replace("twenty five", "25")
    restored = virgule.restore(RAW, glossary=["Kubernetes", "gRPC"])
    assert bare(restored) == RAW.replace("cooper netties", "kubernetes")
    assert {"Kubernetes", "gRPC"} <= set(restored.replace(",", "").split())


def test_a_figure_in_a_text_of_capitals_is_cased_with_the_rest():
    text = "THE BUDGET IS THREE MILLION DOLLARS AND IT IS DUE ON MARCH THIRD AT FIVE P M"
    assert "is $3 million" in (restored := virgule.restore(text, figures=True))
    assert "March 3rd at 5 p.m." in restored


def test_the_least_confidence_holds_for_wordings_too():
    wishes = {"clean_read": True, "figures": True, "glossary": ["Kubernetes"]}
    assert bare(virgule.restore(RAW, min_confidence=1, **wishes)) == RAW


def test_a_term_sets_its_case_but_an_ordinary_word_keeps_its_own():
    text = "we run dbt and istio for the team and i think that it will work"
    words = virgule.restore(text, glossary=["Will", "dbt", "IsTio"]).replace(",", "").split()
    assert (words[2], words[4], words[-2]) == ("dbt", "IsTio", "will")


def test_the_command_rewords_before_it_punctuates(tmp_path):
    (terms := tmp_path / "terms.csv").write_text("Term;Note\nKubernetes;ours\n")
    done = run_virgule("restore", "-", "--clean-read", "--figures", "--glossary", terms, input=RAW)
    assert done.stdout.startswith("So")
    assert "we moved 25 servers to Kubernetes" in done.stdout


def test_a_missing_glossary_is_an_error(tmp_path):
    with pytest.raises(virgule.VirguleError, match="cannot be opened"):
        virgule.restore(RAW, glossary=tmp_path / "none.txt")


def test_one_recording_cannot_serve_a_folder(tmp_path):
    done = run_virgule("restore", tmp_path, "--audio", "talk.wav")
    assert (done.returncode, done.stderr) == (1, "virgule: --audio goes with one transcript\n")


def test_an_unknown_profile_is_refused():
    done = run_virgule("restore", "-", "--profile", "nobody", input=RAW)
    assert (done.returncode, done.stdout) == (1, "")
    assert "no profile" in done.stderr
