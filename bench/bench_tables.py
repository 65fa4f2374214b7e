"""Reading and writing tables of samples, beside pandas and R's data.table."""

import gzip
import sys
import tempfile
import time
from pathlib import Path
from typing import Callable

import numpy
import pandas
from measure import BUILD, PROGRAM, SHARED, print_table, run

DATA_TABLE = """library(data.table); setDTthreads(1); path <- commandArgs(TRUE)
wanted <- c('participant', 'trial', 't', 'x', 'y', 'index_tip_x', 'index_tip_y')
wanted <- intersect(names(fread(path, nrows = 0)), wanted)
best <- function(work) min(replicate(3, sum(system.time(work())[1:2])))
d <- fread(path, select = wanted)
cat(best(function() fread(path, select = wanted)), best(function() fwrite(d, '/dev/null')))"""


def simulated_samples(rows: int) -> pandas.DataFrame:
    index = numpy.arange(rows)
    walk = numpy.random.default_rng(1).normal(size=(2, rows)).cumsum(axis=1)
    names = {"participant": index // 50_000, "trial": index // 500}
    return pandas.DataFrame({**names, "t": index % 500 / 500, "x": walk[0], "y": walk[1]})


def make_files(folder: Path) -> list[Path]:
    simulated_samples(1000).round(3).to_csv(folder / "small.csv", index=False)
    large = simulated_samples(2_000_000)
    large.round(3).to_csv(folder / "large.csv", index=False)
    large.to_csv(folder / "large-17-digits.csv", index=False)
    files = [folder / name for name in ("small.csv", "large.csv", "large-17-digits.csv")]
    for study in ("mouse-choices", "cube-grasps"):
        source = SHARED / "studies" / study / "samples.csv.gz"
        if source.exists():
            files += [folder / f"{study}.csv", folder / f"{study}.csv.gz"]
            files[-2].write_bytes(gzip.decompress(source.read_bytes()))
            files[-1].write_bytes(source.read_bytes())
    return files


def beside(ours: float, peer: float) -> list[str]:
    return [f"{ours * 1000:.2f}", f"{peer * 1000:.2f}", f"{peer / ours:.1f}x"]


def cpu_seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def library_row(path: Path) -> list[str]:
    read, write = map(float, run(BUILD / "bench" / "tables", path).split())
    wanted = {"participant", "trial", "t", "x", "y", "index_tip_x", "index_tip_y"}
    frame = pandas.read_csv(path, usecols=wanted.__contains__)
    peer_read = min(
        cpu_seconds(lambda: pandas.read_csv(path, usecols=wanted.__contains__)) for _ in range(3)
    )
    peer_write = cpu_seconds(lambda: frame.to_csv(index=False))
    return [path.name, str(len(frame)), *beside(read, peer_read), *beside(write, peer_write)]


def data_table_row(path: Path) -> list[str]:
    read, write = map(float, run(BUILD / "bench" / "tables", path).split())
    peer_read, peer_write = map(float, run("Rscript", "-e", DATA_TABLE, path).split())
    return [path.name, *beside(read, peer_read), *beside(write, peer_write)]


def workbook_row(folder: Path, rows: int) -> list[str]:
    path = folder / f"{rows}.xlsx"
    simulated_samples(rows).to_excel(path, index=False, engine="xlsxwriter")
    read = float(run(BUILD / "bench" / "tables", path).split()[0])
    peer = min(cpu_seconds(lambda: pandas.read_excel(path)) for _ in range(2))
    return [str(rows), *beside(read, peer)]


def command_row(name: str, folder: Path, *command: object) -> list[str]:
    run("/usr/bin/time", "-f", "%e %M", "-o", folder / "usage", *command)
    seconds, kilobytes = (folder / "usage").read_text().split()
    return [name, seconds, f"{int(kilobytes) / 1024:.0f}"]


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        files = make_files(folder)
        print_table(
            "Tables through the library, CPU time (pandas reads the same columns)",
            ["file", "rows", "read, ms", "pandas", "ratio", "write, ms", "pandas", "ratio"],
            map(library_row, files),
        )
        print_table(
            "The same beside R's data.table, on one thread",
            ["file", "read, ms", "fread", "ratio", "write, ms", "fwrite", "ratio"],
            (data_table_row(path) for path in files[1:] if path.suffix == ".csv"),
        )
        print_table(
            "Workbooks through the library, CPU time (pandas reads them with openpyxl)",
            ["rows", "read, ms", "pandas", "ratio"],
            (workbook_row(folder, rows) for rows in (1000, 100_000)),
        )
        peer = f"import pandas; pandas.read_csv({str(files[1])!r})"
        ours = [PROGRAM, "features", files[1], "--threads", 1, "--segment", "none"]
        print_table(
            "Two million samples through the command line",
            ["command", "seconds", "peak MB"],
            [
                command_row("handtrace features (reads, smooths, measures)", folder, *ours),
                command_row("pandas.read_csv (only reads)", folder, sys.executable, "-c", peer),
            ],
        )


if __name__ == "__main__":
    main()
