import re
from itertools import pairwise
from urllib.parse import unquote, urlsplit

import pytest

from pages import PAGES, ROOT, code_spans, tokens


def links(page):
    """Yield the file and the anchor of each link and picture that stays in the repository."""
    for token in tokens(page):
        if token.type in ("link_open", "image"):
            link = urlsplit(token.attrs.get("href") or token.attrs["src"])
            if not link.scheme:
                target = (ROOT / page).parent / unquote(link.path) if link.path else ROOT / page
                yield target.resolve(), link.fragment


def anchors(page):
    titles = (b.content for a, b in pairwise(tokens(page)) if a.type == "heading_open")
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


@pytest.mark.parametrize("page", PAGES)
def test_every_link_and_anchor_resolves(page):
    broken = [
        f"{target.name}#{anchor}"
        for target, anchor in links(page)
        if not target.exists() or (anchor and anchor not in anchors(target))
    ]
    assert broken == []


@pytest.mark.parametrize("page", PAGES)
def test_every_file_of_the_repository_that_is_named_exists(page):
    words = (word for span in code_spans(page) for word in span.split())
    paths = (w for w in words if re.fullmatch(r"(tests|packaging|resources)/[a-z\d_./-]+", w))
    assert [path for path in paths if not (ROOT / path).exists()] == []


def test_no_page_or_picture_is_out_of_reach():
    reached = {target for page in PAGES for target, _ in links(page)}
    assert set((ROOT / "docs").rglob("*.*")) - reached == set()
