"""import beside pandas: reading an export, making metres of it, and writing a table of samples."""

import resource
import sys
import tempfile
from pathlib import Path
from typing import Callable

import numpy
import pandas
from measure import PROGRAM, ROOT, SHARED, print_table, run

Reader = Callable[[Path], pandas.DataFrame]


def read_markers(path: Path, **layout: object) -> pandas.DataFrame:
    table = pandas.read_csv(path, header=None, **layout)
    return table.iloc[:, 2:].dropna(axis=1, how="all") / 1000


def read_c3d(path: Path) -> pandas.DataFrame:
    """Intel floats only, which is the least work that a reader could do."""
    header = numpy.fromfile(path, "<u2", 9).tolist()
    points, width = header[1], 4 * header[1] + header[2]
    numbers = numpy.fromfile(path, "<f4", offset=512 * (header[8] - 1))
    frames = numbers[: len(numbers) // width * width].reshape(-1, width)
    seen = frames[:, : 4 * points].reshape(-1, points, 4)
    metres = numpy.where(seen[..., 3:] < 0, numpy.nan, seen[..., :3] / 1000)
    return pandas.DataFrame(metres.reshape(len(frames), -1))


def read_deeplabcut(path: Path) -> pandas.DataFrame:
    values = pandas.read_csv(path, header=None, skiprows=3, index_col=0).to_numpy()
    points = values.reshape(len(values), -1, 3)
    points[points[..., 2] < 0.6, :2] = numpy.nan
    return pandas.DataFrame(points.reshape(len(values), -1))


READERS: dict[str, Reader] = {
    ".c3d": read_c3d,
    ".trc": lambda path: read_markers(path, sep="\t", skiprows=6),
    ".tsv": lambda path: read_markers(path, sep="\t", skiprows=12),
    ".csv": read_deeplabcut,
}


def cpu_seconds(who: int) -> float:
    usage = resource.getrusage(who)
    return usage.ru_utime + usage.ru_stime


def peer_seconds(path: Path, folder: Path) -> float:
    """Without starting Python or loading pandas."""
    start = cpu_seconds(resource.RUSAGE_SELF)
    table = READERS[path.suffix](path)
    table.insert(0, "t", numpy.arange(len(table)) / 100)
    table.insert(0, "trial", path.stem)
    table.insert(0, "participant", "unknown")
    table.to_csv(folder / "peer.csv", index=False)
    return cpu_seconds(resource.RUSAGE_SELF) - start


def our_seconds_and_megabytes(path: Path, folder: Path) -> tuple[float, float]:
    """The whole process, into a new folder."""
    with tempfile.TemporaryDirectory(dir=folder) as study:
        start = cpu_seconds(resource.RUSAGE_CHILDREN)
        command = [PROGRAM, "import", path, "--fps", 100, "-o", study]
        run("/usr/bin/time", "-f", "%M", "-o", folder / "usage", *command)
        seconds = cpu_seconds(resource.RUSAGE_CHILDREN) - start
    return seconds, int((folder / "usage").read_text()) / 1024


def row(path: Path, folder: Path) -> list[str]:
    megabytes = path.stat().st_size / 1e6
    ours, memory = min(our_seconds_and_megabytes(path, folder) for _ in range(3))
    peer = min(peer_seconds(path, folder) for _ in range(3 if megabytes < 10 else 1))
    times = [f"{ours * 1000:.0f}", f"{peer * 1000:.0f}", f"{peer / ours:.1f}x"]
    return [path.name, f"{megabytes:.2f}", *times, f"{memory:.0f}"]


def simulated_files(folder: Path) -> list[Path]:
    sys.path.append(str(ROOT / "tests" / "support"))
    exports = __import__("exports")
    names, hour = [f"m{i}" for i in range(21)], exports.walk(360_000, 21)
    contents: dict[str, Callable[[], object]] = {
        "3-seconds.trc": lambda: exports.trc(names, hour[:300], 100),
        "hour.trc": lambda: exports.trc(names, hour, 100),
        "hour.c3d": lambda: exports.c3d(names, hour, count="FRAMES"),
        "hour-deeplabcut.csv": lambda: exports.deeplabcut(names, hour[:108_000, :, :2] / 3),
    }
    return [exports.save(folder / name, make()) for name, make in contents.items()]


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        real = [SHARED / "exports" / file for file in ("qualisys-hand.tsv", "markers_analogs.c3d")]
        files = [path for path in real if path.exists()] + simulated_files(folder)
        print_table(
            "Importing, CPU time (two real files, if present, then simulated ones of 21 points)",
            ["file", "MB", "import, ms", "pandas", "ratio", "peak MB"],
            (row(path, folder) for path in files),
        )


if __name__ == "__main__":
    main()
