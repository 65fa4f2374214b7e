"""Saved models beside their peers, the files of earlier releases, and files that are no models."""

import base64
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from fitting import simulate
from program import handtrace
from sklearn import datasets
from sklearn.metrics import balanced_accuracy_score
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.class_weight import compute_sample_weight
from studies import rows_of
from xgboost import XGBClassifier

# Written by the first release that saved models, from simulated rows. Never write them again.
KEPT = Path(__file__).parent / "format1"
NODE = np.dtype([("threshold", "<f8"), ("next", "<u4"), ("column", "<u2"), ("label", "<u2")])


def train(folder, features, classes, *options):
    table = pd.DataFrame(features).add_prefix("f").assign(kind=classes)
    table.to_csv(folder / "in.csv", index=False)
    arguments = ["--label", "kind", "--permutations", 0, "--folds", 2, "--transforms", "none"]
    handtrace("classify", folder / "in.csv", "-o", folder / "out", *arguments, *options)
    return json.loads((folder / "out" / "model.json").read_text())


def test_every_split_of_the_tree_is_as_pure_as_scikit_learns_best(tmp_path):
    features, classes = datasets.load_wine(return_X_y=True)
    classes[::4] = 0
    model = train(tmp_path, features, classes, "--models", "tree")
    nodes = np.frombuffer(base64.b64decode(model["fit"]["nodes"]), NODE)
    weights = compute_sample_weight("balanced", classes)

    def impurity(*sides):
        totals = [np.bincount(classes[side], weights[side]) for side in sides]
        return sum(total.sum() - (total**2).sum() / total.sum() for total in totals)

    members = {0: np.arange(len(classes))}
    for place, (threshold, following, column, label) in enumerate(nodes):
        rows = members[place]
        stump = DecisionTreeClassifier(max_depth=1, min_samples_leaf=3)
        best = stump.fit(features[rows], classes[rows], weights[rows]).apply(features[rows])
        if following == place:
            assert stump.get_n_leaves() == 1 and stump.predict(features[rows[:1]]) == label
            continue
        above = features[rows, column] > threshold
        members[following], members[following + 1] = rows[~above], rows[above]
        assert min(above.sum(), (~above).sum()) >= 3
        assert impurity(rows[above], rows[~above]) == pytest.approx(
            impurity(rows[best == 1], rows[best == 2])
        )
    assert len(nodes) > 30


@pytest.mark.parametrize("count", [2, 3])
def test_saved_booster_gives_xgboosts_probabilities(tmp_path, count):
    """On two coarse columns, so that each value has a bin and few splits tie."""
    rows, targets = simulate(1100, 2, 1)
    rows = np.round(rows * 16) / 16
    classes = np.digitize(targets[:, 0], [0, 0.8][: count - 1])
    options = ["--models", "xgboost", "--xgboost-rounds", 8, "--xgboost-depth", 3]
    train(tmp_path, rows, classes, *options, "--xgboost-rate", 0.1, "--class-weights", "none")
    ours = pd.DataFrame(rows_of(handtrace("predict", tmp_path / "out", tmp_path / "in.csv").stdout))
    peer = XGBClassifier(n_estimators=8, max_depth=3, learning_rate=0.1, n_jobs=1)
    support = ours.filter(like="support_").astype(float).values
    assert support == pytest.approx(peer.fit(rows, classes).predict_proba(rows), abs=2e-6)


def share_predicted_right(folder, classes):
    rows = rows_of(handtrace("predict", folder / "out", folder / "in.csv").stdout)
    support = pd.DataFrame(rows).filter(like="support_").astype(float).values
    return balanced_accuracy_score(classes, support.argmax(axis=1))


def test_boosting_does_not_count_on_digits_that_predicting_rounds_away(tmp_path):
    classes = np.arange(60) % 2
    train(tmp_path, np.c_[1e9 + classes, classes], classes, "--models", "xgboost")
    assert share_predicted_right(tmp_path, classes) == 1


@pytest.mark.parametrize("model", ["svm", "svm-sigmoid"])
def test_a_low_cost_with_class_weights_favours_no_class(tmp_path, model):
    """Every row is then on its bound, which leaves the offset open."""
    classes = np.repeat([0, 1], [70, 30])
    rows = np.random.default_rng(1).normal(size=(100, 5)) + 2 * classes[:, None] - 1
    train(tmp_path, rows, classes, "--models", model, "--svm-cost", 0.001)
    assert share_predicted_right(tmp_path, classes) > 0.9


@pytest.mark.parametrize("name", ["two", "three"])
def test_trees_that_the_xgboost_library_grew_predict_as_they_did(name):
    """Release 0.3.0 wrote both files. The rows are simulated, and many lie on thresholds."""
    model, then = (KEPT.with_name("xgboost1") / f"{name}.{end}" for end in ("json", "csv"))
    now = pd.DataFrame(rows_of(handtrace("predict", model, model.with_name("rows.csv")).stdout))
    assert now.equals(pd.read_csv(then, dtype=str))


def test_a_long_table_is_predicted_as_its_parts_are(tmp_path):
    header, *rows = (KEPT / "rows.csv").read_text().splitlines(keepends=True)
    copies = 8500 // len(rows)  # more than one thread's share
    (tmp_path / "long.csv").write_text(header + "".join(rows) * copies)
    short, long = (
        [row["support_b"] for row in rows_of(handtrace("predict", KEPT / "tree.json", path).stdout)]
        for path in (KEPT / "rows.csv", tmp_path / "long.csv")
    )
    assert long == short * copies


def test_too_few_shuffles_do_not_say_that_a_model_is_no_better_than_chance(tmp_path):
    train(tmp_path, *datasets.load_iris(return_X_y=True), "--models", "tree", "--permutations", 5)
    assert "not tested" in handtrace("predict", tmp_path / "out", tmp_path / "in.csv").stderr


def test_a_model_of_every_kind_is_kept():
    message = handtrace(
        "classify", "-", "-o", "-", "--label", "a", "--models", "?", expect=2
    ).stderr
    names = message.split("names from ")[1].split(", not")[0].split(", ")
    assert {json.loads(path.read_text())["model"] for path in KEPT.glob("*.json")} == set(names)


@pytest.mark.parametrize(
    "path", sorted({*KEPT.glob("*.json")} - {KEPT / "hmm.json"}), ids=lambda path: path.stem
)
def test_models_of_format_1_predict_as_they_did(path):
    rows = pd.DataFrame(rows_of(handtrace("predict", path, KEPT / "rows.csv").stdout))
    assert list(rows.predicted) == list(rows.planted)
    support = rows.support_b.astype(float).values
    assert support == pytest.approx(rows[f"then_{path.stem}"].astype(float).values, abs=1e-4)


def test_a_model_of_sequences_of_format_1_predicts_as_it_did():
    [row] = rows_of(handtrace("predict", KEPT / "hmm.json", KEPT / "track.csv").stdout)
    assert row["predicted"] == "far"
    assert float(row["support_far"]) == pytest.approx(0.994381, abs=1e-4)


def test_other_line_ends_and_layout_do_no_harm(tmp_path):
    text = json.dumps(json.loads((KEPT / "svm.json").read_text()), indent=4, sort_keys=True)
    (tmp_path / "model.json").write_text(text, newline="\r\n")
    results = [handtrace("predict", m, KEPT / "rows.csv") for m in (tmp_path, KEPT / "svm.json")]
    assert results[0].stdout == results[1].stdout


@pytest.mark.parametrize(
    "change, message",
    [
        (lambda text: text[: len(text) // 2], "is no model, or is damaged"),
        (lambda text: "", "is no model, or is damaged"),
        (lambda text: '{"program": "handtrace", "format": 1}', "is no handtrace model"),
        (lambda text: text.replace('"format": 1', '"format": 2'), "from a newer handtrace"),
        (lambda text: text.replace('"a",', '"z",'), "does not match its checksum"),
        (lambda text: text.replace('"vectors": "', '"vectors": "AAAA'), "its checksum"),
    ],
)
def test_damaged_foreign_and_newer_files_are_refused(tmp_path, change, message):
    (tmp_path / "m.json").write_text(change((KEPT / "svm.json").read_text()))
    result = handtrace("predict", tmp_path / "m.json", KEPT / "rows.csv", expect=1)
    assert f"{tmp_path}/m.json: " in result.stderr and message in result.stderr
    assert not result.stdout
