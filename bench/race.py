"""One command beside its peer, as bench_commands.py times them."""

import sys
from dataclasses import dataclass
from typing import Any, Callable, Iterator

from measure import PROGRAM, ROOT, run


@dataclass
class Peer:
    name: str
    work: Callable[[], object]
    # A command that only starts up. Python's is the least that any of its scripts here needs.
    start_up: tuple[str, ...] = (sys.executable, "-c", "import pandas")
    work_includes_start_up: bool = False


@dataclass
class Race:
    line: str  # what follows `handtrace`
    input: str
    peer: Peer | None = None
    through_library: Callable[[], object] | None = None  # does the same as `line`
    leaves: tuple[str, ...] = ("out",)  # what is removed before each try


# Makes its inputs in the current folder, at a scale of 1 or 10.
Course = Callable[[int], Iterator[Race]]


def handtrace(line: str) -> str:
    return run(PROGRAM, *line.split())


def test_support(module: str) -> Any:
    sys.path.append(str(ROOT / "tests" / "support"))
    return __import__(module)


def r_script(name: str, code: str) -> Peer:
    opening = "library(data.table); setDTthreads(1); "
    return Peer(
        name, lambda: run("Rscript", "-e", opening + code), ("Rscript", "-e", opening), True
    )
