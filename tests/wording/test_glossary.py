import pytest

from virgule.errors import VirguleError
from virgule.formats.text import read_text
from virgule.wording.glossary import Glossary, Term
from virgule.wording.rules import rules_of
from virgule.wording.spelling import judge_for
from virgule.wording.term_files import read_terms, terms_text
from virgule.wording.term_proposals import propose
from wordings import said

TERMS = [
    *("Kubernetes", "GitHub", "AWS", "Redis", "Slack", "Docker", "Zürich", "Katherine", "Node.js"),
    *("PostgreSQL", "Terraform", "Grafana", "Siobhan = shove on", "Olga Tokarczuk", "Notion"),
    "Metformin",
]
MISSES = {
    "we run cooper netties now": "we run Kubernetes now",
    "“cube ernetes,” she said": "“Kubernetes,” she said",
    "kubernetis's logs": "Kubernetes's logs",
    "on git hub and a w s": "on GitHub and AWS",
    "in zurich with node js": "in Zürich with Node.js",
    "terra form and graphana": "Terraform and Grafana",
    "ask shove on or catherine": "ask Siobhan or Katherine",
    "olga tokarchuk wrote it": "Olga Tokarczuk wrote it",
    "take met foreman daily": "take Metformin daily",
}
INNOCENT = [
    "the red is slick and darker",
    "a nation of dockers",
    "kubernetes is a thing",
    "cooper, netties",
    "see github.com/git-hub",
    "it is not ion exchange",
]


@pytest.mark.parametrize(("heard", "meant"), [*MISSES.items(), *((t, t) for t in INNOCENT)])
def test_near_misses(heard, meant):
    assert said(heard, terms=TERMS) == meant


def test_chinese_terms_are_found_by_how_they_are_misheard():
    assert said("我们用库伯内提斯。", "zh", terms=["K8s = 库伯内提斯"]) == "我们用K8s。"


@pytest.mark.parametrize(
    ("name", "content", "encoding"),
    [
        ("a.txt", "Zürich\nAcme, Inc.\n", "utf-8"),
        ("a.txt", "# Ours\r\n\r\n- Zürich \r\n2. Acme,\u00a0Inc.", "utf-8-sig"),
        ("a.txt", "Term\tNotes\r\nZürich\tcity\r\nAcme, Inc.\t\r\n", "utf-16"),
        ("a.csv", 'Zürich\n"Acme, Inc."\n', "utf-8"),
        ("a.csv", 'Zürich,a city\n"Acme, Inc.","a\nfirm"\n', "utf-8"),
        ("a.csv", "sep=;\r\nGlossary;\r\n;\r\nNo.;Name\r\n1;Zürich\r\n2;Acme, Inc.\r\n", "utf-8"),
        ("a.csv", "Product;Description\nZürich;a city, big\nAcme, Inc.;\n", "utf-8"),
        ("a.csv", 'Our list\n\nTerm\nZürich\n"Acme, Inc."\n', "utf-8"),
        ("a.csv", "Client;Yale\nTerm;Note\nZürich;\nAcme, Inc.;\n", "utf-8"),
        ("a.csv", 'Zürich,"Acme, Inc."', "utf-8"),
    ],
)
def test_lists_as_they_are_saved(tmp_path, name, content, encoding):
    (path := tmp_path / name).write_bytes(content.encode(encoding))
    assert read_terms(path) == ([Term("Zürich"), Term("Acme, Inc.")], [])


@pytest.mark.parametrize("note", ["", ",a program"])
def test_a_term_that_could_be_a_columns_title_costs_no_terms(tmp_path, note):
    names = ["Excel", "Word", "Outlook"]
    (path := tmp_path / "a.csv").write_text("".join(f"{name}{note}\n" for name in names))
    assert read_terms(path).terms == list(map(Term, names))


def test_terms_that_begin_like_bullets_or_comments_survive_an_export(tmp_path):
    terms = [Term("1. FC Köln", ("first cologne",)), Term("# of Days")]
    (path := tmp_path / "a.txt").write_text(terms_text(terms), encoding="utf-8")
    assert read_terms(path).terms == terms


def test_how_terms_are_misheard_survives_an_export(tmp_path):
    (path := tmp_path / "a.csv").write_text('term,heard as\nSiobhan,"shove on, chevonne"\nC#,\n')
    terms = read_terms(path).terms
    assert terms == [Term("Siobhan", ("shove on", "chevonne")), Term("C#")]
    (path := tmp_path / "b.txt").write_text(terms_text(terms))
    assert read_terms(path).terms == terms


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"", "no names"), (b"PK\3\4rest", "plain text or CSV"), (b"a\n" * 30_000, "20,000")],
    ids=["empty", "workbook", "huge"],
)
def test_what_is_no_glossary_is_refused_with_its_cause(tmp_path, content, cause):
    (path := tmp_path / "a.txt").write_bytes(content)
    with pytest.raises(VirguleError, match=cause):
        read_terms(path)


def test_a_sentence_is_left_out_with_its_line(tmp_path):
    (path := tmp_path / "a.txt").write_text("Yale\nhere are all the names that you asked me for\n")
    assert read_terms(path) == ([Term("Yale")], ["line 2: left out: more than 8 words"])


def test_a_term_entered_again_takes_the_new_case_and_is_stored(tmp_path):
    glossary = Glossary().with_terms([Term("Github", ("get up",))]).with_terms([Term("GitHub")])
    glossary.store(tmp_path / "g.json")
    assert Glossary.load(tmp_path / "g.json").terms == (Term("GitHub", ("get up",)),)


def test_proposals_are_names_and_strange_words_that_are_on_the_record():
    words = read_text(
        "Yesterday Olga Tokarczuk's friend met tadzio in London on Monday. We use istio, "
        "istio and GitHub, wiht Grafana. Secretly Zbyszko."
    ).words
    words[-1] = words[-1]._replace(off_record=True)
    found = propose(words, {5: "Tadzio"}, rules_of("en"), judge_for(["en"]), {"grafana"})
    assert found == [("istio", 2), ("GitHub", 1), ("Olga Tokarczuk", 1), ("Tadzio", 1)]
