"""The models beside scikit-learn's, trained on the very folds that the program used."""

import numpy as np
import pandas as pd
import pytest
from program import handtrace, shared
from sklearn import datasets
from sklearn.ensemble import RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.metrics import balanced_accuracy_score
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.class_weight import compute_sample_weight
from xgboost import XGBClassifier

TABLES = ["iris", "wine", "breast_cancer", "digits"]


def load(name):
    features, classes = getattr(datasets, f"load_{name}")(return_X_y=True)
    return features[:500, :24], classes[:500]  # small enough for the sanitizers


def classify(folder, features, classes, *options):
    table = pd.DataFrame(features).add_prefix("f")
    table.assign(kind=classes, participant=table.index % 7).to_csv(folder / "in.csv", index=False)
    arguments = ["--label", "kind", "--permutations", 0, "--folds", 3, *options]
    handtrace("classify", folder / "in.csv", "-o", folder / "out", *arguments)
    return pd.read_csv(folder / "out" / "predictions.csv")


def peer_predictions(model, features, classes, folds):
    pipeline = make_pipeline(SimpleImputer(strategy="median"), StandardScaler(), model)
    return cross_val_predict(pipeline, features, classes, cv=PredefinedSplit(folds))


@pytest.mark.parametrize(
    "name, cost, gamma", [*((name, 1, None) for name in TABLES), ("breast_cancer", 30, 0.2)]
)
def test_svm_predicts_as_svc_does(tmp_path, name, cost, gamma):
    features, classes = load(name)
    random = np.random.default_rng(0)
    features[random.random(features.shape) < 0.1] = np.nan
    classes[random.random(len(classes)) < 0.3] = 0  # unequal classes, and many close calls
    options = ["--svm-cost", cost, *(["--svm-gamma", gamma] if gamma else [])]
    ours = classify(tmp_path, features, classes, "--models", "svm", *options)
    model = SVC(
        C=cost, gamma=gamma or 1 / (np.nanstd(features, axis=0) > 0).sum(), class_weight="balanced"
    )
    assert (ours.predicted != peer_predictions(model, features, classes, ours.fold)).sum() <= 1


def noisy(name):
    """Unequal classes, many close calls, and no two values alike."""
    features, classes = load(name)
    random = np.random.default_rng(0)
    classes[random.random(len(classes)) < 0.3] = 0
    return features + random.normal(size=features.shape) * 0.1 * features.std(axis=0), classes


class BalancedNeighbours(KNeighborsClassifier):
    def predict(self, rows):
        return (self.predict_proba(rows) / np.bincount(self._y)).argmax(axis=1)


class BalancedBooster(XGBClassifier):
    def fit(self, rows, classes):
        return super().fit(rows, classes, sample_weight=compute_sample_weight("balanced", classes))


DETERMINISTIC = {
    "svm --class-weights none --svm-gamma-factor 2 --svm-gamma 0.05": SVC(gamma=0.1),
    "svm-linear --svm-cost 0.1": SVC(kernel="linear", C=0.1, class_weight="balanced"),
    "svm-poly": SVC(kernel="poly", gamma="auto", class_weight="balanced"),
    "svm-poly --svm-degree 2 --svm-offset 1 --class-weights none": SVC(
        kernel="poly", gamma="auto", degree=2, coef0=1
    ),
    "svm-poly --svm-offset -0.2": SVC(
        kernel="poly", gamma="auto", coef0=-0.2, class_weight="balanced"
    ),
    "svm --svm-cost 1000000": SVC(gamma="auto", C=1e6, class_weight="balanced"),
    "svm-sigmoid --class-weights none": SVC(kernel="sigmoid", gamma="auto"),
    "knn --class-weights none": KNeighborsClassifier(),
    "knn --neighbours 12": BalancedNeighbours(12),
}


@pytest.mark.parametrize("name", ["wine", "breast_cancer"])
@pytest.mark.parametrize("options", DETERMINISTIC)
def test_deterministic_models_predict_as_their_peers_do(tmp_path, name, options):
    features, classes = noisy(name)
    ours = classify(tmp_path, features, classes, "--models", *options.split())
    peer = peer_predictions(DETERMINISTIC[options], features, classes, ours.fold)
    assert (ours.predicted != peer).sum() <= 1


def test_linear_svm_on_unscaled_features_is_exact_where_that_is_quick(tmp_path):
    features, classes = load("wine")
    features[:, 12] /= 10
    ours = classify(tmp_path, features, classes, "--models", "svm-linear", "--transforms", "none")
    model = SVC(kernel="linear", class_weight="balanced")
    peer = cross_val_predict(model, features, classes, cv=PredefinedSplit(ours.fold))
    assert (ours.predicted != peer).sum() <= 1


def test_linear_svm_on_hopelessly_unscaled_features_still_learns(tmp_path):
    features, classes = noisy("iris")
    options = ["--models", "svm-linear", "--transforms", "none"]
    ours = classify(tmp_path, features * 1e6, classes, *options)
    peer = peer_predictions(
        SVC(kernel="linear", class_weight="balanced"), features, classes, ours.fold
    )
    assert (ours.predicted == classes).mean() > (peer == classes).mean() - 0.08
    assert "lower --svm-cost" in (tmp_path / "out" / "run.json").read_text()


@pytest.mark.parametrize("name", ["iris", "digits"])
@pytest.mark.parametrize("leaf, depth, weights", [(12, 0, "balanced"), (1, 2, "none")])
def test_tree_predicts_as_scikit_learns_does_where_no_splits_tie(
    tmp_path, name, leaf, depth, weights
):
    features, classes = noisy(name)
    options = ["--leaf-size", leaf, "--max-depth", depth, "--class-weights", weights]
    ours = classify(tmp_path, features, classes, "--models", "tree", *options)
    model = DecisionTreeClassifier(
        min_samples_leaf=leaf,
        max_depth=depth or None,
        random_state=0,
        class_weight=None if weights == "none" else weights,
    )
    assert (ours.predicted == peer_predictions(model, features, classes, ours.fold)).all()


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize(
    "name, solver, layers",
    [*((name, "adam", (32,)) for name in TABLES), ("breast_cancer", "sgd", (20, 17))],
)
def test_perceptron_is_as_accurate_as_scikit_learns(tmp_path, name, solver, layers):
    features, classes = load(name)
    options = ["--mlp-solver", solver, "--mlp-layers", ",".join(map(str, layers))]
    options += ["--mlp-rate", 0.02, "--mlp-epochs", 50, "--class-weights", "none"]
    ours = classify(tmp_path, features, classes, "--models", "mlp", *options)
    model = MLPClassifier(
        layers, solver=solver, learning_rate_init=0.02, max_iter=50, random_state=0
    )
    peer = (peer_predictions(model, features, classes, ours.fold) == classes).mean()
    assert (ours.predicted == classes).mean() == pytest.approx(peer, abs=0.03)


@pytest.mark.parametrize("name", TABLES)
def test_forest_is_as_accurate_as_scikit_learns(tmp_path, name):
    features, classes = load(name)
    ours = classify(tmp_path, features, classes, "--models", "forest")
    model = RandomForestClassifier(class_weight="balanced", random_state=0)
    peer = balanced_accuracy_score(classes, peer_predictions(model, features, classes, ours.fold))
    score = pd.read_csv(tmp_path / "out" / "scores.csv").balanced_accuracy[0]
    assert score == pytest.approx(balanced_accuracy_score(classes, ours.predicted))
    assert score == pytest.approx(peer, abs=0.025)


@pytest.mark.parametrize("name", TABLES)
def test_boosting_is_as_accurate_as_xgboosts_exact_method(tmp_path, name):
    features, classes = load(name)
    ours = classify(tmp_path, features, classes, "--models", "xgboost", "--xgboost-rounds", 15)
    model = BalancedBooster(n_estimators=15, tree_method="exact", n_jobs=1)
    peer = peer_predictions(model, features, classes, ours.fold)
    assert (ours.predicted == peer).mean() > 0.97
    assert (ours.predicted == classes).mean() == pytest.approx((peer == classes).mean(), abs=0.015)


def test_impurity_importance_follows_scikit_learns(tmp_path):
    features, classes = load("wine")
    classify(tmp_path, features, classes, "--models", "forest", "--trees", 300, "--leaf-size", 1)
    ours = pd.read_csv(tmp_path / "out" / "importance.csv", index_col="feature").impurity
    model = RandomForestClassifier(300, class_weight="balanced", random_state=0)
    peer = model.fit(features, classes).feature_importances_
    assert [ours[f"f{column}"] for column in range(len(peer))] == pytest.approx(peer, abs=0.04)


def test_real_mouse_movements_are_told_apart(tmp_path):
    study = shared("studies/mouse-choices")
    handtrace("run", study, "-o", tmp_path, "--label", "condition", "--permutations", 0)
    assert pd.read_csv(tmp_path / "scores.csv").balanced_accuracy.min() >= 0.6
