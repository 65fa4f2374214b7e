"""The forest, the SVM and the whole evaluation beside scikit-learn: one thread, CPU time."""

import resource
import tempfile
import time
from pathlib import Path
from typing import Any, Callable

import numpy as np
import pandas as pd
from measure import BUILD, PROGRAM, SHARED, print_table, run
from sklearn import datasets
from sklearn.ensemble import RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.metrics import balanced_accuracy_score
from sklearn.model_selection import GroupKFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

PEERS: dict[str, Callable[[], Any]] = {
    "svm": lambda: make_pipeline(StandardScaler(), SVC(class_weight="balanced")),
    "forest": lambda: RandomForestClassifier(class_weight="balanced", random_state=0),
}


def library(job: str, features: Any, classes: Any, groups: Any, *options: object) -> list[float]:
    with tempfile.NamedTemporaryFile() as table:
        np.column_stack([classes, groups, features]).astype(float).tofile(table.name)
        output = run(BUILD / "bench" / "classifiers", job, table.name, features.shape[1], *options)
    return [float(word) for word in output.split()]


def peer_fit_seconds(model: str, features: Any, classes: Any) -> float:
    start = time.process_time()
    PEERS[model]().fit(features, classes)
    return time.process_time() - start


def peer_score(model: str, features: Any, classes: Any, groups: Any) -> float:
    pipeline = make_pipeline(SimpleImputer(strategy="median"), PEERS[model]())
    predicted = cross_val_predict(pipeline, features, classes, groups=groups, cv=GroupKFold())
    return float(balanced_accuracy_score(classes, predicted))


def simulated(rows: int, share: float = 0.5) -> tuple[Any, Any]:
    features, classes = datasets.make_classification(
        rows, 40, n_informative=6, n_redundant=10, weights=[share], flip_y=0.2, random_state=0
    )
    return features, classes


def fitting_row(model: str, rows: int, *options: object) -> list[object]:
    features, classes = simulated(rows)
    tries = range(5 if rows < 5000 else 1)
    ours = min(library("fit", features, classes, classes, "models", model, *options) for _ in tries)
    peer = min(peer_fit_seconds(model, features, classes) for _ in tries)
    return [model, rows, f"{peer:.4f}", *(f"{own:.4f} ({peer / own:.1f}x)" for own in ours)]


def accuracy_row(name: str, features: Any, classes: Any) -> list[object]:
    groups = np.random.default_rng(0).permutation(len(classes)) % 5  # so both use the same folds
    ours = library("evaluate", features, classes, groups, "permutations", 0)[3:]
    peers = [peer_score(model, features, classes, groups) for model in PEERS]
    return [name, *(f"{score:.3f}" for pair in zip(ours, peers) for score in pair)]


def calibration_row(design: str, people: int, shares: list[float]) -> list[object]:
    """People differ in their features, and in their share of class 1; the class has no effect."""
    random = np.random.default_rng(0)
    groups = np.arange(80) % people
    significant = 0
    for seed in range(200):
        features = random.normal(size=(80, 5)) + 3 * random.normal(size=(people, 5))[groups]
        classes = random.random(80) < np.resize(shares, people)[groups]
        significant += library("evaluate", features, classes, groups, "seed", seed)[1] < 0.05
    return [design, significant]


def command_seconds(*arguments: object) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    run(PROGRAM, *arguments, "--threads", 1)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def whole_evaluation(study: Path, folder: Path) -> None:
    path = folder / "features.csv"
    run(PROGRAM, "features", study, "-o", path)
    seconds = command_seconds("classify", path, "--label", "condition", "-o", folder / "out")
    scores = pd.read_csv(folder / "out" / "scores.csv").set_index("model")["balanced_accuracy"]
    table = pd.read_csv(path)
    first = table.columns.get_loc("startX")
    data = table.iloc[:, first:], table["condition"], table["participant"]
    fit_seconds = min(peer_fit_seconds("forest", *simulated(975)) for _ in range(3))
    print_table(
        f"classify on {study.name}, p-values and importance included: {seconds:.1f} s, "
        f"as long as {seconds / fit_seconds:.0f} scikit-learn forest fits",
        ["model", "balanced accuracy", "scikit-learn"],
        ([model, f"{scores[model]:.3f}", f"{peer_score(model, *data):.3f}"] for model in PEERS),
    )


def main() -> None:
    print_table(
        "Fitting 40 simulated features (forests: 100 trees, grown fully)",
        ["model", "rows", "scikit-learn, s", "handtrace, first fit", "each further fit"],
        [fitting_row("svm", rows) for rows in (200, 975, 4000)]
        + [fitting_row("forest", rows, "leaf-size", 1) for rows in (200, 975, 10_000, 100_000)],
    )
    tables = {
        name: getattr(datasets, f"load_{name}")(return_X_y=True)
        for name in ("iris", "wine", "breast_cancer", "digits")
    }
    tables["simulated, 80 to 20"] = simulated(1000, share=0.87)
    print_table(
        "Balanced accuracy on the same five folds, default settings",
        ["table", "SVM", "scikit-learn's", "forest", "scikit-learn's"],
        (accuracy_row(name, *table) for name, table in tables.items()),
    )
    designs = [("within", 8, [0.2, 0.5, 0.8]), ("between", 16, [0.0, 1.0]), ("one", 1, [0.5])]
    print_table(
        "Of 200 simulated tables with no effect, those with p < 0.05 (about 10 are due)",
        ["design", "tables"],
        (calibration_row(*design) for design in designs),
    )
    study = SHARED / "studies" / "mouse-choices"
    if study.exists():
        with tempfile.TemporaryDirectory() as folder:
            whole_evaluation(study, Path(folder))


if __name__ == "__main__":
    main()
