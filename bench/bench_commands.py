"""Every command, and the library, beside its peer: on a small input and on ten times as much.

Usage: bench_commands.py [COURSE]...
"""

import os
import re
import shutil
import sys
import tempfile
from contextlib import chdir
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Callable, Iterator

import cv2
import races_cameras
import races_footage
import races_predictors
import races_tables
from measure import PROGRAM, best_cpu_seconds, print_table, run
from race import Course, Race, handtrace

COURSES = [
    *races_footage.COURSES,
    *races_tables.COURSES,
    *races_cameras.COURSES,
    *races_predictors.COURSES,
]
TIMED_IN_A_BROWSER = {"review"}  # by bench_review.py
LONG_SECONDS = 1.5  # a longer try is not repeated


@dataclass
class Result:
    race: Race
    seconds: float
    megabytes: float | None = None
    peer_seconds: float = 0  # without its start-up
    peer_start_seconds: float = 0

    def cells(self) -> list[str]:
        bare, whole = self.peer_seconds, self.peer_seconds + self.peer_start_seconds
        ratios = f"{whole / self.seconds:.1f}x ({bare / self.seconds:.1f}x)" if whole else ""
        return [f"{self.seconds:.3g}", ratios]


def commands(parent: str = "") -> Iterator[str]:
    listing = re.search(r"^commands:\n(.*?)\n\n", handtrace(f"{parent} --help"), re.M | re.S)
    if not listing:
        yield parent.strip()
    for name in re.findall(r"^  (\w+)", listing[1] if listing else "", re.M):
        yield from commands(f"{parent} {name}")


def least_seconds(work: Callable[[], object], leaves: tuple[str, ...]) -> float:
    times: list[float] = []
    while len(times) < 5 and sum(times) < LONG_SECONDS:
        for path in map(Path, leaves):
            shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)
        times.append(best_cpu_seconds(work, 1))
    return min(times)


@cache
def start_seconds(command: tuple[str, ...]) -> float:
    return best_cpu_seconds(lambda: run(*command))


def time_race(race: Race) -> Result:
    def command() -> None:
        run("/usr/bin/time", "-f", "%M", "-o", "peak", PROGRAM, *race.line.split(), "--threads=1")

    result = Result(race, least_seconds(race.through_library or command, race.leaves))
    if not race.through_library:
        result.megabytes = int(Path("peak").read_text()) / 1024
    if race.peer:
        result.peer_start_seconds = start_seconds(race.peer.start_up)
        result.peer_seconds = least_seconds(race.peer.work, race.leaves)
        result.peer_seconds -= result.peer_start_seconds * race.peer.work_includes_start_up
    return result


def time_course(course: Course, scale: int) -> list[Result]:
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        return [time_race(race) for race in course(scale)]


def rows(courses: list[Course], untimed: set[str]) -> Iterator[list[object]]:
    names = list(commands())
    for course in courses:
        for small, large in zip(time_course(course, 1), time_course(course, 10)):
            race = large.race
            name = next(name for name in names if race.line.startswith(f"{name} "))
            untimed.discard(name)
            title = f"`{name}{' --dry-run' * ('--dry-run' in race.line)}`"
            yield [
                f"{title}, library" if race.through_library else title,
                race.input,
                race.peer.name if race.peer else "none",
                *small.cells(),
                *large.cells(),
                f"{large.seconds / small.seconds:.1f}",
                f"{large.megabytes:.0f}" if large.megabytes else "",
            ]


def main() -> None:
    cv2.setNumThreads(1)
    os.environ["OPENCV_FFMPEG_CAPTURE_OPTIONS"] = "threads;1"
    courses = [course for course in COURSES if course.__name__ in sys.argv[1:] or not sys.argv[1:]]
    untimed = set(commands()) - TIMED_IN_A_BROWSER
    header = ["command", "large input", "peer", "small, s", "ratio", "large, s", "ratio"]
    print_table(
        "CPU time on one thread. In brackets, the peer's start-up is not counted, though ours is",
        [*header, "growth", "MB"],
        rows(courses, untimed),
    )
    if untimed and not sys.argv[1:]:
        print(f"\nNot timed: {', '.join(sorted(untimed))}")


if __name__ == "__main__":
    main()
