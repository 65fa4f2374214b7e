"""The pages of the manual, as their blocks, commands, spans of code, links and anchors."""

import re
from collections import Counter
from functools import cache
from typing import NamedTuple

from markdown_it import MarkdownIt
from program import ROOT

PAGES = {path.stem: path for path in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]}


class Block(NamedTuple):
    language: str
    name: str  # of the file that the block shows, as in ```csv trials.csv
    text: str


@cache
def tokens(path):
    return MarkdownIt().enable("table").parse(path.read_text())


def inline(path):
    return [child for token in tokens(path) for child in token.children or []]


def blocks(page, *languages):
    """An indented block has no language."""
    found = [
        Block(*token.info.partition(" ")[::2], token.content)
        for token in tokens(PAGES[page])
        if token.type in ("fence", "code_block")
    ]
    return [block for block in found if not languages or block.language in languages]


def commands(block):
    """Pairs of a command and what the block shows it to print."""
    text = block.text.replace("\\\n", " ")
    if block.language == "console":
        return [tuple(part.split("\n", 1)) for part in re.split(r"(?m)^\$ ", text)[1:]]
    return [(line, None) for line in text.splitlines() if line.strip() and line[0] != "#"]


def spans(page):
    return [token.content for token in inline(PAGES[page]) if token.type == "code_inline"]


def tables(page):
    """Each as rows of cells in Markdown, the header first."""
    found, every = [], tokens(PAGES[page])
    for token, following in zip(every, every[1:]):
        if token.type == "table_open":
            found.append([])
        elif token.type == "tr_open":
            found[-1].append([])
        elif token.type in ("th_open", "td_open"):
            found[-1][-1].append(following.content)
    return found


def links(path):
    found = (token for token in inline(path) if token.type in ("link_open", "image"))
    return [token.attrs.get("href") or token.attrs["src"] for token in found]


def anchors(path):
    """As GitHub makes them of the headings."""
    seen, found, every = Counter(), set(), tokens(path)
    for token, title in zip(every, every[1:]):
        if token.type == "heading_open":
            words = "".join(child.content for child in title.children).lower()
            anchor = re.sub(r"[^\w\- ]", "", words).replace(" ", "-")
            found.add(f"{anchor}-{seen[anchor]}" if seen[anchor] else anchor)
            seen[anchor] += 1
    return found
