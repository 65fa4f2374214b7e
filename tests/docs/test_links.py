"""Links lead somewhere, every page can be reached, and the paths that the manual names exist."""

import re

import pytest
from manual import PAGES, anchors, links, spans
from program import ROOT

SOURCES = (
    "bench classifiers cmake core datasets examples filters include src tests trackers".split()
)


@pytest.mark.parametrize("path", [*PAGES.values(), ROOT / "CHANGELOG.md"], ids=lambda p: p.stem)
def test_links_resolve(path):
    def resolves(link):
        name, _, anchor = link.partition("#")
        target = path.parent / name if name else path
        return target.exists() and (not anchor or anchor in anchors(target))

    assert not [link for link in links(path) if "://" not in link and not resolves(link)]


def test_the_readme_lists_every_page():
    listed = {ROOT / link.partition("#")[0] for link in links(PAGES["README"])}
    assert set(PAGES.values()) - listed == {PAGES["README"]}


@pytest.mark.parametrize("page", PAGES)
def test_named_sources_exist(page):
    paths = [span for span in spans(page) if re.fullmatch(rf"({'|'.join(SOURCES)})/[^A-Z ]+", span)]
    assert not [path for path in paths if "{" not in path and not any(ROOT.glob(path))]


def test_the_pages_that_sources_name_exist():
    files = (path for folder in SOURCES for path in (ROOT / folder).rglob("*"))
    named = {
        (page, path.name)
        for path in files
        if path.suffix in (".c", ".h", ".cpp", ".py", ".js")
        for page in re.findall(r"docs/([a-z-]+)\.md", path.read_text())
    }
    assert named and not [each for each in named if each[0] not in PAGES]
