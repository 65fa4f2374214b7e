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
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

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
    model = SVC(C=cost, gamma=gamma or "scale", class_weight="balanced")
    assert (ours.predicted != peer_predictions(model, features, classes, ours.fold)).sum() <= 1


@pytest.mark.parametrize("name", TABLES)
def test_forest_is_as_accurate_as_scikit_learns(tmp_path, name):
    features, classes = load(name)
    ours = classify(tmp_path, features, classes, "--models", "forest")
    model = RandomForestClassifier(class_weight="balanced", random_state=0)
    peer = balanced_accuracy_score(classes, peer_predictions(model, features, classes, ours.fold))
    score = pd.read_csv(tmp_path / "out" / "scores.csv").balanced_accuracy[0]
    assert score == pytest.approx(balanced_accuracy_score(classes, ours.predicted))
    assert score == pytest.approx(peer, abs=0.025)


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
