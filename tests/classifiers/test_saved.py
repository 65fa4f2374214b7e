"""Saved models beside their peers, the files of earlier releases, and files that are no models."""

import base64
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from program import handtrace
from sklearn import datasets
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


@pytest.mark.parametrize("name", ["wine", "breast_cancer"])
def test_saved_booster_gives_xgboosts_probabilities(tmp_path, name):
    features, classes = getattr(datasets, f"load_{name}")(return_X_y=True)
    options = ["--models", "xgboost", "--xgboost-rounds", 12, "--class-weights", "none"]
    train(tmp_path, features[::2], classes[::2], *options)
    new = np.tile(features, (7, 1))[:1100]  # more than one thread's share
    pd.DataFrame(new).add_prefix("f").to_csv(tmp_path / "new.csv", index=False)
    ours = pd.DataFrame(
        rows_of(handtrace("predict", tmp_path / "out", tmp_path / "new.csv").stdout)
    )
    peer = XGBClassifier(n_estimators=12, n_jobs=1).fit(features[::2], classes[::2])
    support = ours.filter(like="support_").astype(float).values
    assert support == pytest.approx(peer.predict_proba(new), abs=2e-6)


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
