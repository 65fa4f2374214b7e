"""Can the p-values, intervals and rankings be trusted, and what do they cost? All through the
command line, on simulated tables whose seeds are their numbers. Name parts to run only those."""

import json
import sys
import tempfile
import time
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Callable, Iterator

import numpy as np
import pandas as pd
from bench_classifiers import PEERS, command_seconds, peer_seconds, simulated
from measure import PROGRAM, SHARED, print_table, run
from sklearn.decomposition import PCA
from sklearn.model_selection import GridSearchCV, GroupKFold, permutation_test_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

TABLES = 200
PLANTED = ["f0", "f1", "f2"]


@dataclass(frozen=True)
class Design:
    name: str
    people: int
    trials: int  # of each person
    between: bool = False
    classes: int = 2
    columns: int = 8
    spread: float = 3  # of the people's own offsets; the noise of a trial is 1
    effect: float = 0  # on each planted feature, in the last class
    effect_spread: float = 0  # between people, as a share of the effect

    def table(self, seed: int) -> pd.DataFrame:
        random = np.random.default_rng(seed)
        person = np.repeat(np.arange(self.people), self.trials)
        if self.between:
            kind = person % self.classes
        else:
            # People differ in their shares of the classes too, which invites a false finding.
            shares = random.dirichlet([3] * self.classes, self.people)
            kind = np.concatenate([random.choice(self.classes, self.trials, p=p) for p in shares])
        values = random.normal(size=(len(person), self.columns))
        values += self.spread * random.normal(size=(self.people, self.columns))[person]
        effects = self.effect * random.normal(1, self.effect_spread, self.people)[person]
        values[:, : len(PLANTED)] += (effects * (kind == self.classes - 1))[:, None]
        return pd.DataFrame(values).add_prefix("f").assign(participant=person, kind=kind)


WITHIN = Design("within, 12 people", 12, 10)
BETWEEN = Design("between, 20 people", 20, 6, between=True)


def results(design: Design, count: int, *options: object) -> Iterator[Path]:
    """The output folder for each table in turn."""
    with tempfile.TemporaryDirectory() as name:
        table, out = Path(name) / "table.csv", Path(name) / "out"
        for seed in range(count):
            design.table(seed).to_csv(table, index=False)
            run(PROGRAM, "classify", table, "--label", "kind", "-o", out, "--threads", 1, *options)
            yield out


def overall_p(out: Path) -> float:
    return float(json.loads((out / "run.json").read_text())["classification"]["p_value"])


def false_findings() -> None:
    print_table(
        f"Default settings, no effect: of {TABLES} tables, those with p < 0.05 (target 4 to 16)",
        ["design", "tables"],
        (
            [design.name, sum(overall_p(out) < 0.05 for out in results(design, TABLES))]
            for design in (WITHIN, BETWEEN)
        ),
    )


def family_row(name: str, design: Design, options: str) -> list[object]:
    counts = pd.Series({"p_value": 0, "corrected_p_value": 0})
    for out in results(design, TABLES // 2, *options.split()):
        paths = [out / "scores.csv", *out.glob("pairs.csv")]
        rows = pd.concat(pd.read_csv(path) for path in paths)
        if design.effect:
            rows = rows[rows.second < design.classes - 1]
        counts += rows[counts.index].min() < 0.05
    return [name, *counts]


SMALL = Design("", 6, 16, classes=4, columns=4)
FAMILIES = [
    (
        "9 candidates; 4 classes and their 6 pairs",
        SMALL,
        "--models svm,knn,tree --transforms standard,pca:2,minmax --pairs",
    ),
    (
        "2 candidates; the 3 pairs without the one class that differs",
        replace(SMALL, spread=0.5, effect=3),
        "--models knn,tree --pairs",
    ),
    ("a tuned SVM", replace(SMALL, classes=2, trials=10), "--models svm --tune"),
]


def families() -> None:
    print_table(
        f"Of {TABLES // 2} tables, those with any false p < 0.05 (at most about 5 are due)",
        ["comparisons", "uncorrected", "corrected"],
        (family_row(*case) for case in FAMILIES),
    )


def coverage_row(design: Design) -> list[object]:
    outputs = results(design, TABLES, "--permutations", 0, "--trees", 30)
    scores = pd.concat(pd.read_csv(out / "scores.csv") for out in outputs)
    truth = scores.groupby("model").balanced_accuracy.transform("mean")
    covered = (scores.balanced_low <= truth) & (truth <= scores.balanced_high)
    width = (scores.balanced_high - scores.balanced_low).mean()
    return [design.name, f"{truth.mean():.2f}", f"{covered.mean():.1%}", f"{width:.2f}"]


def coverage() -> None:
    designs = [WITHIN, BETWEEN, Design("within, 4 people", 4, 30), Design("one person", 1, 100)]
    print_table(
        f"95% intervals that hold their model's mean balanced accuracy over {TABLES} tables",
        ["design", "mean score", "coverage", "mean width"],
        (
            coverage_row(
                replace(design, spread=0.7, effect=effect, effect_spread=0.3 * (design.people > 1))
            )
            for design in designs
            for effect in (0, 1, 2.5)
        ),
    )


def planted_row(design: Design, count: int) -> list[object]:
    found = first = 0
    for out in results(design, count):
        found += overall_p(out) < 0.05
        first += sorted(pd.read_csv(out / "importance.csv").feature[: len(PLANTED)]) == PLANTED
    return [design.name, count, found, first]


def planted() -> None:
    designs = [
        Design("within, 20 people", 20, 12, columns=40, spread=1, effect=1.5),
        Design("between, 40 people", 40, 6, True, columns=40, spread=1, effect=2.5),
    ]
    print_table(
        "Default settings, an effect planted in 3 of 40 features",
        ["design", "tables", "told apart", "the three rank first"],
        (planted_row(design, 10) for design in designs),
    )


def cost() -> None:
    study = SHARED / "studies" / "mouse-choices"
    if not study.exists():
        return
    rows, peer_table = [], simulated(975)
    # With 9999 allowed, the first stop comes after 999 shuffles: the most that the default takes.
    for name, options in [("default", ""), ("no early stop", "--permutations 9999")]:
        with tempfile.TemporaryDirectory() as out:
            seconds = command_seconds(
                "run", study, "--label", "condition", "-o", out, *options.split()
            )
            shuffles = pd.read_csv(Path(out) / "scores.csv").permutations.min()
        fit = min(peer_seconds(PEERS["forest"](), *peer_table)[0] for _ in range(3))
        rows.append([name, shuffles, f"{seconds:.1f}", f"{fit:.3f}", f"{seconds / fit:.0f}"])
    print_table(
        f"CPU time of run on {study.name}, in scikit-learn forest fits (target: at most 250)",
        ["case", "shuffles", "seconds", "one fit, s", "fits"],
        rows,
    )


def peer_row(design: Design, tunes: bool) -> list[object]:
    table, shuffles = design.table(0), 4 if tunes else 99
    options = ["--models", "svm", "--transforms", "pca:7", f"--tune={tunes}"]
    with tempfile.TemporaryDirectory() as out:
        table.to_csv(Path(out) / "table.csv", index=False)
        arguments = [Path(out) / "table.csv", "--label", "kind", "-o", out, *options]
        ours = command_seconds("classify", *arguments, "--permutations", shuffles)
    model = make_pipeline(StandardScaler(), PCA(7), SVC(class_weight="balanced", gamma=1 / 7))
    if tunes:
        # Its permutation test cannot hand the groups on; these inner folds cost the same.
        grid = {"svc__C": [1, 0.1, 10], "svc__gamma": [1 / 7, 0.2 / 7, 5 / 7]}
        model = GridSearchCV(model, grid, cv=3)
    data = table.filter(like="f").values, table.kind.values
    start = time.process_time()
    permutation_test_score(
        model, *data, groups=table.participant.values, cv=GroupKFold(), n_permutations=shuffles
    )
    peer = time.process_time() - start
    return [len(table), tunes, shuffles, f"{peer:.2f}", f"{ours:.2f} ({peer / ours:.1f}x)"]


def peers() -> None:
    designs = [Design("", people, 20, columns=40, spread=1, effect=1.5) for people in (10, 50)]
    print_table(
        "CPU seconds of a permutation test of PCA with an SVM; ours is the whole command",
        ["trials", "tuned", "shuffles", "scikit-learn", "handtrace"],
        (peer_row(design, tunes) for design in designs for tunes in (False, True)),
    )


def main() -> None:
    parts: list[Callable[[], None]] = [false_findings, families, coverage, planted, cost, peers]
    for part in parts:
        if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
            part()


if __name__ == "__main__":
    main()
