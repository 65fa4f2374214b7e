"""The models and the whole evaluation beside scikit-learn and XGBoost: one thread, CPU time.

Give `models` to leave out the slow part, the permutation tests. Where OpenBLAS does not know the
processor, set OPENBLAS_CORETYPE to its best kernel; the one in use is printed.
"""

import resource
import shutil
import sys
import tempfile
import time
import warnings
from pathlib import Path
from typing import Any, Callable

import numpy as np
import pandas as pd
from measure import BUILD, PROGRAM, SHARED, print_table, run
from sklearn import datasets
from sklearn.ensemble import RandomForestClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.impute import SimpleImputer
from sklearn.metrics import balanced_accuracy_score
from sklearn.model_selection import GroupKFold, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier
from threadpoolctl import threadpool_info, threadpool_limits
from xgboost import XGBClassifier


def scaled(model: Any) -> Any:
    return make_pipeline(StandardScaler(), model)


def svm(kernel: str) -> Any:
    return scaled(SVC(kernel=kernel, class_weight="balanced"))


PEERS: dict[str, Callable[[], Any]] = {
    "svm": lambda: svm("rbf"),
    "svm-linear": lambda: svm("linear"),
    "svm-poly": lambda: svm("poly"),
    "svm-sigmoid": lambda: svm("sigmoid"),
    "forest": lambda: RandomForestClassifier(class_weight="balanced", random_state=0),
    "mlp": lambda: scaled(MLPClassifier(random_state=0)),
    "tree": lambda: DecisionTreeClassifier(min_samples_leaf=3, class_weight="balanced"),
    "knn": lambda: scaled(KNeighborsClassifier()),
    "xgboost": lambda: XGBClassifier(n_jobs=1),
}
HISTOGRAM_BOOSTER = XGBClassifier(n_jobs=1, tree_method="hist")
DEFAULT_MODELS = ["svm", "forest"]


def library(job: str, features: Any, classes: Any, groups: Any, *options: object) -> list[float]:
    with tempfile.NamedTemporaryFile() as table:
        np.column_stack([classes, groups, features]).astype(float).tofile(table.name)
        output = run(BUILD / "bench" / "classifiers", job, table.name, features.shape[1], *options)
    return [float(word) for word in output.split()]


def peer_seconds(model: Any, features: Any, classes: Any) -> tuple[float, float]:
    """Of fitting, and of predicting the same rows."""
    start = time.process_time()
    model.fit(features, classes)
    fitted = time.process_time()
    model.predict(features)
    return fitted - start, time.process_time() - fitted


def peer_score(model: str, features: Any, classes: Any, groups: Any) -> float:
    pipeline = make_pipeline(SimpleImputer(strategy="median"), PEERS[model]())
    predicted = cross_val_predict(pipeline, features, classes, groups=groups, cv=GroupKFold())
    return float(balanced_accuracy_score(classes, predicted))


def simulated(rows: int, share: float = 0.5) -> tuple[Any, Any]:
    features, classes = datasets.make_classification(
        rows, 40, n_informative=6, n_redundant=10, weights=[share], flip_y=0.2, random_state=0
    )
    return features, classes


def fitting_row(model: str, rows: int, options: str = "", peer: Any = None) -> list[object]:
    features, classes = simulated(rows)
    tries = range(3 if rows < 2000 else 1)
    words = ["models", model, *options.split()]
    first, further, predicting = np.min(
        [library("fit", features, classes, classes, *words) for _ in tries], axis=0
    )
    peer_fit, peer_predicting = np.min(
        [peer_seconds(peer or PEERS[model](), features, classes) for _ in tries], axis=0
    )
    pairs = (first, peer_fit), (further, peer_fit), (predicting, peer_predicting)
    ours = (f"{1000 * own:.1f} ({other / own:.1f}x)" for own, other in pairs)
    return [f"{model} {options}".strip(), rows, f"{1000 * peer_fit:.1f}", *ours]


def ranger_row(rows: int) -> list[object]:
    """Fully grown trees on the ordinary bootstrap. R's start and reading are not timed."""
    features, classes = simulated(rows)
    options = "models forest leaf-size 1 class-weights none".split()
    first, _, predicting = library("fit", features, classes, classes, *options)
    with tempfile.NamedTemporaryFile() as table:
        pd.DataFrame(features).assign(y=classes).to_csv(table.name, index=False)
        script = f"""t <- read.csv("{table.name}"); t$y <- factor(t$y); library(ranger)
            cpu <- function(work) sum(system.time(work)[1:2])
            cat(cpu(m <- ranger(y ~ ., t, num.trees = 100, num.threads = 1, oob.error = FALSE)),
                cpu(predict(m, t, num.threads = 1)))"""
        fit, predict = map(float, run("Rscript", "-e", script).split())
    ours = (
        f"{1000 * own:.1f} ({other / own:.1f}x)"
        for own, other in ((first, fit), (predicting, predict))
    )
    return [rows, f"{1000 * fit:.0f}", *ours]


def perceptron_row(rows: int, units: int, solver: str, epochs: int) -> list[object]:
    """Neither side may stop early, so both do the same work."""
    options = f"mlp-layers {units} mlp-solver {solver} mlp-epochs {epochs} mlp-patience {epochs}"
    peer = MLPClassifier((units,), solver=solver, max_iter=epochs, n_iter_no_change=epochs)
    row = fitting_row("mlp", rows, options, scaled(peer))
    return [f"mlp, {units} units, {epochs} epochs of {solver}", *row[1:]]


def accuracy_row(model: str, tables: dict[str, Any]) -> list[object]:
    cells = []
    weights = "none" if model in ("mlp", "knn", "xgboost") else "balanced"  # as the peer's are
    options = ["permutations", 0, "models", model, "class-weights", weights]
    for features, classes in tables.values():
        groups = np.random.default_rng(0).permutation(len(classes)) % 5  # the same folds for both
        ours = library("evaluate", features, classes, groups, *options)[3]
        cells.append(f"{ours:.3f} ({peer_score(model, features, classes, groups):.3f})")
    return [model, *cells]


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
    fit_seconds = min(peer_seconds(PEERS["forest"](), *simulated(975))[0] for _ in range(3))
    print_table(
        f"classify on {study.name}, p-values and importance included: {seconds:.1f} s, "
        f"as long as {seconds / fit_seconds:.0f} scikit-learn forest fits",
        ["model", "balanced accuracy", "scikit-learn"],
        (
            [model, f"{scores[model]:.3f}", f"{peer_score(model, *data):.3f}"]
            for model in DEFAULT_MODELS
        ),
    )


def compare_models() -> None:
    kernels = {pool["architecture"] for pool in threadpool_info() if "architecture" in pool}
    print_table(
        f"Fitting 40 simulated features, in ms (the peer's OpenBLAS: {', '.join(kernels)})",
        ["model", "rows", "the peer's fit", "first fit", "each further fit", "predicting"],
        [fitting_row("forest", rows, "leaf-size 1") for rows in (200, 975, 10_000)]
        + [fitting_row("mlp", 975), perceptron_row(975, 100, "adam", 200)]
        + [perceptron_row(975, 1000, "sgd", 50), perceptron_row(10_000, 100, "adam", 20)]
        + [fitting_row("svm", rows) for rows in (200, 975, 4000)]
        + [
            fitting_row(f"svm-{kernel}", rows)
            for kernel in ("linear", "poly", "sigmoid")
            for rows in (975, 4000)
        ]
        + [fitting_row(model, rows) for model in ("tree", "knn") for rows in (975, 10_000)]
        + [fitting_row("xgboost", 975), fitting_row("xgboost", 10_000, peer=HISTOGRAM_BOOSTER)],
    )
    if shutil.which("Rscript"):
        headings = ["rows", "ranger's fit", "fit", "predicting"]
        print_table("A forest beside R's ranger, in ms", headings, map(ranger_row, (975, 10_000)))
    tables = {
        name: getattr(datasets, f"load_{name}")(return_X_y=True)
        for name in ("iris", "wine", "breast_cancer", "digits")
    }
    tables["simulated, 80 to 20"] = simulated(1000, share=0.87)
    print_table(
        "Balanced accuracy on the same five folds (the peer's in brackets)",
        ["model", *tables],
        (accuracy_row(model, tables) for model in PEERS),
    )


def main() -> None:
    warnings.simplefilter("ignore", ConvergenceWarning)
    threadpool_limits(1)
    compare_models()
    if sys.argv[1:] == ["models"]:
        return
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
