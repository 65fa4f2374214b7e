"""False discoveries and interval coverage on simulated tables, and speed beside statsmodels."""

import resource
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from measure import PROGRAM, print_table, run
from numpy.typing import NDArray
from statsmodels.stats.anova import AnovaRM
from statsmodels.stats.multitest import multipletests

TABLES, FEATURES, PLANTED, REPEATS = 300, 40, 10, 4
NAMES = [f"f{i}" for i in range(FEATURES)]


class Design(NamedTuple):
    title: str
    people: int
    spreads: list[float]  # of a participant's own departure, at each level
    between: bool = False
    nuisance: bool = False  # a second factor with a large effect, crossed unevenly


DESIGNS = [
    Design("within, 2 levels, 12 people", 12, [1, 1]),
    Design("within, 4 levels, 20 people", 20, [1, 1, 1, 1]),
    Design("within, 4 levels, spreads 1 to 3", 20, [1, 1, 2, 3]),
    Design("within, 2 levels, uneven second factor", 12, [1, 1], nuisance=True),
    Design("between, 2 groups of 10, spreads 1 and 2", 20, [1, 2], between=True),
    Design("between, 3 groups of 10, spreads 1 to 2", 30, [1, 1.5, 2], between=True),
]


def simulate(design: Design, random: np.random.Generator) -> pd.DataFrame:
    """The first features rise by 1.5 over the levels. Features correlate by 0.5."""

    def noise(rows: int) -> NDArray[np.float64]:
        spread = 0.5**0.5
        values = random.normal(0, spread, (rows, FEATURES))
        values += random.normal(0, spread, (rows, 1))
        return values

    levels = len(design.spreads)
    who, level = np.divmod(np.arange(design.people * levels), levels)
    if design.between:
        who, level = np.arange(design.people), np.arange(design.people) % levels
    cells = noise(len(who)) * np.array(design.spreads)[level, None]
    cells[:, :PLANTED] += np.linspace(0, 1.5, levels)[level, None]
    cells += 0 if design.between else 5 * noise(design.people)[who]
    who, level = who.repeat(REPEATS), level.repeat(REPEATS)
    place = random.binomial(2, 0.3 + 0.4 * level) if design.nuisance else 0 * level
    values = cells.repeat(REPEATS, axis=0) + noise(len(who)) + 10 * place[:, None]
    return pd.DataFrame(values, columns=NAMES).assign(participant=who, level=level, place=place)


def true_size(design: Design) -> float:
    variances = np.square(design.spreads) + 1 / REPEATS
    levels = len(variances)
    means = np.linspace(0, 1.5, levels)
    if levels == 2:
        return float(1.5 / np.sqrt(variances.mean() if design.between else variances.sum()))
    if design.between:
        ratio = np.mean((means - np.average(means, weights=1 / variances)) ** 2 / variances)
    else:
        ratio = np.sum((means - means.mean()) ** 2) / (variances.mean() * (levels - 1))
    return float(ratio / (1 + ratio))


def analyse(folder: Path, factors: str) -> None:
    options = ["--factors", factors, "--features", ",".join(NAMES), "--threads", 1]
    run(PROGRAM, "classify", folder / "table.csv", "-o", folder / "out", *options)


def calibrate(design: Design, folder: Path) -> list[str]:
    random, results = np.random.default_rng(1), []
    for _ in range(TABLES):
        simulate(design, random).to_csv(folder / "table.csv", index=False, float_format="%.5f")
        analyse(folder, "level,place" if design.nuisance else "level")
        rows = pd.read_csv(folder / "out/effects.csv")
        own, found = rows.factor == "level", rows.q_value <= 0.05
        real = ~own | rows.feature.isin(NAMES[:PLANTED])
        planted, size = rows[own & real], true_size(design)
        results.append(
            [
                (rows.p_value[~real] < 0.05).mean(),
                (found & ~real).sum() / max(found.sum(), 1),
                ((planted.effect_low <= size) & (size <= planted.effect_high)).mean(),
                ((planted.difference_low <= 1.5) & (1.5 <= planted.difference_high)).mean(),
            ]
        )
    cells = [f"{share:.1%}" for share in np.mean(results, axis=0)]
    # With empty cells the true size differs from table to table.
    cells[2] = "" if design.nuisance else cells[2]
    cells[3] = "" if len(design.spreads) > 2 else cells[3]
    return [design.title, *cells]


def race(people: int, folder: Path) -> list[str]:
    data = simulate(Design("", people, [1, 1, 1, 1]), np.random.default_rng(2))
    data.to_csv(folder / "table.csv", index=False, float_format="%.5f")
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    for _ in range(10):
        analyse(folder, "level")
    ours = (sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before) / 10
    start = time.process_time()
    means = pd.read_csv(folder / "table.csv").groupby(["participant", "level"]).mean().reset_index()
    tables = [AnovaRM(means, name, "participant", ["level"]).fit().anova_table for name in NAMES]
    multipletests([table["Pr > F"]["level"] for table in tables], method="fdr_bh")
    peer = time.process_time() - start
    return [f"{len(data)}", f"{1000 * ours:.0f}", f"{1000 * peer:.0f}", f"{peer / ours:.0f}x"]


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        print_table(
            "CPU ms for 40 features and 4 levels: the whole command, and the peer without imports",
            ["trials", "handtrace", "statsmodels", "ratio"],
            (race(people, Path(name)) for people in (12, 60, 200)),
        )
        print_table(
            f"{TABLES} simulated tables a row",
            ["design", "null p < 0.05", "false discoveries", "size covered", "difference covered"],
            (calibrate(design, Path(name)) for design in DESIGNS),
        )


if __name__ == "__main__":
    main()
