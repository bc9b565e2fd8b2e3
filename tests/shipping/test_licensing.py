import json

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

import contents
import licensing
import notices
from licensing import UnreviewedError, chosen, review


def install(folder, name, licence, *files, crate=None):
    """Make a package as pip leaves it, and return what PyInstaller would list of it."""
    (info := folder / f"{name}-1.dist-info").mkdir()
    (info / "METADATA").write_text(f"Name: {name}\nVersion: 1\nLicense-Expression: {licence}\n")
    (info / "LICENSE").write_text("The terms.")
    recorded = [*files, f"{info.name}/LICENSE"]
    if crate:
        bill = {"components": [{"name": "cog", "licenses": [{"expression": crate}]}]}
        (info / "a.cyclonedx.json").write_text(json.dumps(bill))
        recorded.append(f"{info.name}/a.cyclonedx.json")
    for file in files:
        (folder / file).touch()
    (info / "RECORD").write_text("".join(f"{file},,\n" for file in recorded))
    return [(file, str(folder / file), "DATA") for file in files]


@pytest.fixture
def site(tmp_path, monkeypatch):
    (folder := tmp_path / "site-packages").mkdir()
    monkeypatch.syspath_prepend(folder)
    return folder


@pytest.mark.parametrize(
    ("expression", "taken"),
    [
        ("SSPL-1.0 OR MIT", ["MIT"]),
        ("MIT AND SSPL-1.0", []),
        ("MIT AND SSPL-1.0 OR Zlib", ["Zlib"]),
        ("(SSPL-1.0 OR MIT) AND Zlib", ["MIT", "Zlib"]),
        ("MIT AND (SSPL-1.0 OR GPL-2.0-only)", []),
        ("MIT WITH Commons-Clause", []),
        ("", []),
    ],
)
def test_an_expression_is_allowed_only_if_one_whole_choice_is(expression, taken):
    assert chosen(expression) == taken


@pytest.mark.parametrize(
    ("package", "crate", "named"),
    [
        (("newcomer", "MIT", "a.py"), None, "newcomer"),
        (("rich", "BUSL-1.1", "a.py"), None, "BUSL-1.1"),
        (("rich", "MIT", "libfdk-aac-12ab.so.2"), None, "libfdk-aac"),
        (("av", "BSD-3-Clause", "libx264-3d1f.so.165"), None, "libx264"),
        (("rich", "MIT", "Qt6Charts.dll"), None, "Qt6Charts"),
        (("rich", "MIT", "libssl.so.1.1"), None, "libssl"),
        (("rich", "MIT", "sv_SE.dic"), None, "sv_SE"),
        (("rich", "MIT", "remixicon-4.9.ttf"), None, "remixicon"),
        (("rich", "MIT", "a.py"), "GPL-2.0-only", "cog"),
    ],
)
def test_what_nobody_reviewed_stops_the_build(site, tmp_path, package, crate, named):
    with pytest.raises(UnreviewedError, match=named):
        review(install(site, *package, crate=crate), tmp_path / "work")


def test_a_file_from_nowhere_or_a_pack_without_terms_stops_the_build(site, tmp_path, monkeypatch):
    (tmp_path / "models/xx").mkdir(parents=True)
    monkeypatch.setattr(licensing, "ROOT", tmp_path)
    with pytest.raises(UnreviewedError, match=r"(?s)models/xx.*stray\.txt"):
        review([("stray.txt", str(tmp_path / "stray.txt"), "DATA")], tmp_path / "work")


def test_the_list_names_the_library_inside_a_wheel_and_carries_the_texts(site, tmp_path):
    entries = install(site, "av", "BSD-3-Clause", "a.py", "libdav1d-3d1f.so.7")
    notices.write(review(entries, tmp_path / "work"), folder := tmp_path / "licences")
    listed = (folder / "README.txt").read_text("utf-8")
    assert "av 1: BSD-3-Clause" in listed
    assert "dav1d: BSD-2-Clause" in listed
    assert (folder / "packages/av/LICENSE").read_text() == "The terms."
    assert "Version 3, 29 June 2007" in (folder / "texts/GPL-3.0.txt").read_text()


def test_every_library_that_we_ask_for_has_been_reviewed():
    names = {canonicalize_name(Requirement(each).name) for each in contents.requirements()}
    assert names - set(licensing.REVIEWED["packages"]) == set()
