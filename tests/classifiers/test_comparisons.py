"""Grids, pairs, tuning, the thesis's split and intervals, through the command line."""

import json
import xml.etree.ElementTree as ElementTree

import numpy as np
import pandas as pd
import pytest
from program import handtrace
from scipy import optimize, stats
from sklearn.decomposition import PCA
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler
from sklearn.svm import SVC
from statsmodels.regression.linear_model import OLS
from statsmodels.stats.multitest import multipletests

UNTESTED = ["--permutations", 0]


def simulated(shifts, people=6, repeats=5, columns=4, spread=0.3, seed=0):
    """Each class moves the column f0 by its shift."""
    random = np.random.default_rng(seed)
    classes = np.tile(np.arange(len(shifts)), people * repeats)
    groups = np.repeat(np.arange(people), repeats * len(shifts))
    values = random.normal(size=(len(classes), columns))
    values += spread * random.normal(size=(people, columns))[groups]
    values[:, 0] += np.take(shifts, classes)
    return pd.DataFrame(values).add_prefix("f").assign(kind=classes, participant=groups)


def classify(folder, table, *options, expect=0):
    folder.mkdir(exist_ok=True)
    table.to_csv(folder / "in.csv", index=False)
    arguments = [folder / "in.csv", "-o", folder, "--label", "kind", "--trees", 5, *options]
    return handtrace("classify", *arguments, expect=expect)


def read(folder, name):
    return pd.read_csv(folder / f"{name}.csv")


def page_rows(folder, classes):
    page = ElementTree.parse(folder / "report.html").getroot()
    rows = page.findall(f".//table[@class='{classes}']/tbody/tr")
    return [[" ".join(cell.itertext()) for cell in row] for row in rows]


def test_each_chain_is_fitted_inside_the_folds(tmp_path):
    table = simulated([0, 1], spread=2)
    peers = {"minmax": [MinMaxScaler()], "pca:2": [StandardScaler(), PCA(2)]}
    options = ["--transforms", ",".join(peers), "--svm-gamma", 0.5, *UNTESTED]
    classify(tmp_path, table, *options)
    scores, predictions = read(tmp_path, "scores"), read(tmp_path, "predictions")
    assert list(scores.model + " " + scores["transform"]) == [
        f"{model} {chain}" for chain in peers for model in ("svm", "forest")
    ]
    for chain, steps in peers.items():
        ours = predictions.query("model == 'svm' and transform == @chain")
        peer = make_pipeline(*steps, SVC(gamma=0.5, class_weight="balanced"))
        folds = PredefinedSplit(ours.fold)
        theirs = cross_val_predict(peer, table.filter(like="f"), table.kind, cv=folds)
        assert list(ours.predicted) == list(theirs)
    best = scores[scores.balanced_accuracy == scores.balanced_accuracy.max()]
    record = json.loads((tmp_path / "run.json").read_text())["classification"]
    assert (record["best_model"], record["best_transform"]) in zip(best.model, best["transform"])
    shown = [
        float(cell.split("%")[0]) for row in page_rows(tmp_path, "candidates") for cell in row[1:]
    ]
    assert shown == pytest.approx(list(100 * scores.balanced_accuracy), abs=0.051)


@pytest.mark.parametrize("chain", ["pca:3", "poly", "select:2"])
def test_importance_is_of_the_tables_own_features(tmp_path, chain):
    classify(tmp_path, simulated([0, 4]), "--transforms", chain, *UNTESTED)
    ranking = read(tmp_path, "importance")
    assert len(ranking) == 4 and ranking.feature[0] == "f0"
    assert ranking.importance[0] > 3 * ranking.importance[1] and ranking.impurity.isna().all()


def test_pairs_are_corrected_by_holms_method(tmp_path):
    table = simulated([0, 0, 1, 6], repeats=4)
    result = classify(tmp_path, table, "--pairs", "--models", "svm", "--permutations", 99)
    assert "each of the 6 pairs gets up to 239 shuffles" in result.stderr
    pairs, whole = read(tmp_path, "pairs"), read(tmp_path, "scores").p_value[0]
    holm = multipletests(pairs.p_value, method="holm")[1]
    assert list(pairs.corrected_p_value) == pytest.approx(np.maximum(holm, whole))
    assert list(pairs[pairs.second == 3].corrected_p_value) == [0.025] * 3
    assert pairs.corrected_p_value[0] > 0.05
    assert f"{(holm < 0.05).sum()} of the 6 pairs" in result.stdout
    shown = [float(row[-1]) for row in page_rows(tmp_path, "pairs")]
    assert shown == pytest.approx(list(pairs.corrected_p_value), abs=0.0051)

    classify(tmp_path / "two", table[table.kind.isin([1, 2])], "--models", "svm", *UNTESTED)
    alone = read(tmp_path / "two", "scores").balanced_accuracy[0]
    assert pairs.query("first == 1 and second == 2").balanced_accuracy.item() == alone


def test_a_pair_that_cannot_be_learned_is_named(tmp_path):
    table = simulated([0, 5, 10]).query("kind < 2 or participant == 0")
    result = classify(tmp_path, table, "--pairs", *UNTESTED)
    assert "'0' and '2' are not compared" in result.stderr
    assert set(read(tmp_path, "pairs").second) == {1}
    assert [row[1] for row in page_rows(tmp_path, "pairs")][1:] == ["cannot be compared"] * 2


def test_tuning_repairs_poor_settings_without_seeing_the_held_out(tmp_path):
    table = simulated([0, 4], repeats=8)
    options = ["--models", "svm", "--svm-gamma", 30, *UNTESTED]
    classify(tmp_path / "given", table, *options)
    classify(tmp_path, table, *options, "--tune")
    tuned = read(tmp_path, "scores")
    assert (
        tuned.balanced_accuracy[0] > read(tmp_path / "given", "scores").balanced_accuracy[0] + 0.1
    )
    assert "svm-gamma-factor 0." in tuned.tuned[0]

    before, predictions = read(tmp_path, "tuning"), read(tmp_path, "predictions")
    held_out = predictions.fold == 1
    table.loc[held_out, "kind"] = 1 - table.kind[held_out]
    classify(tmp_path, table, *options, "--tune")
    assert read(tmp_path, "tuning").tuned[0] == before.tuned[0]
    assert read(tmp_path, "predictions").predicted[held_out].equals(predictions.predicted[held_out])


def test_one_split_of_trials_is_fooled_by_recognising_people(tmp_path):
    table = simulated([0, 0], people=20, columns=10, spread=30).assign(
        kind=lambda own: own.participant % 2
    )
    result = classify(tmp_path, table, "--test-share", 0.2, "--models", "forest", "--trees", 20)
    score = read(tmp_path, "scores").loc[0]
    assert score.split_trials == 40 and 0.5 <= score.split_majority < 0.7
    assert score.split_accuracy > 0.9 and score.accuracy < 0.7
    assert result.stdout.startswith("Nothing was found")
    both = [f"{100 * value:.1f}%" for value in (score.accuracy, score.split_accuracy)]
    assert page_rows(tmp_path, "candidates split")[0][1:] == both


def test_the_interval_follows_the_clustered_standard_error(tmp_path):
    classify(tmp_path, simulated([0, 3], people=12, spread=2), "--models", "svm", *UNTESTED)
    score, rows = read(tmp_path, "scores").loc[0], read(tmp_path, "predictions")
    fit = OLS((rows.true == rows.predicted) * 1.0, np.ones(len(rows)))
    error = fit.fit(cov_type="cluster", cov_kwds={"groups": rows.participant}).bse.item()
    trials = score.accuracy * (1 - score.accuracy) / (2 * error**2)
    assert trials < len(rows) / 2

    def excess(truth):
        distance = abs(truth - score.accuracy) / np.sqrt(truth * (1 - truth) / trials)
        return distance - stats.t.ppf(0.975, 11)

    ends = [optimize.brentq(excess, score.accuracy, end) for end in (1e-9, 1 - 1e-9)]
    assert [score.accuracy_low, score.accuracy_high] == pytest.approx(ends, abs=1e-6)
    assert [score.balanced_low, score.balanced_high] == pytest.approx(ends, abs=1e-6)


@pytest.mark.parametrize("marked, flag", [(0, "yes"), (4, "nearly"), (40, "no")])
def test_a_model_that_predicts_one_class_is_warned_of(tmp_path, marked, flag):
    table = simulated([0, 0, 0], people=10, repeats=6, columns=1).eval("kind = kind // 2")
    table["f0"] = 0.001 * (table.participant % 2)
    table.loc[table.index[table.kind == 1][::-1][: marked * 7 : 7 if marked < 9 else 1], "f0"] = 9
    options = ["--models", "svm", "--class-weights", "none", *UNTESTED]
    printed = classify(tmp_path, table, *options).stdout
    assert read(tmp_path, "scores").one_class[0] == flag
    assert ("predicts only one class" in printed) == (flag == "yes")
    assert ("one class for nearly every trial" in printed) == (flag == "nearly")


def test_neither_threads_nor_the_order_of_columns_matter(tmp_path):
    table = simulated([0, 0.5, 1], people=4, repeats=2)
    options = ["--transforms", "standard,pca", "--models", "forest", "--pairs", "--tune"]
    options += ["--test-share", 0.2, "--permutations", 5, "--folds", 2]
    classify(tmp_path / "a", table, *options, "--threads", 1)
    classify(tmp_path / "b", table[table.columns[::-1]], *options, "--threads", 5)
    for name in ("scores", "pairs", "tuning", "importance", "predictions"):
        assert read(tmp_path / "a", name).equals(read(tmp_path / "b", name))


def test_impossible_comparisons_are_refused(tmp_path):
    table = simulated([0] * 13)
    assert "at most 12" in classify(tmp_path, table, "--pairs", expect=1).stderr
    twice = classify(tmp_path, table, "--transforms", "pca,standard+pca", expect=2)
    assert "which do the same" in twice.stderr
