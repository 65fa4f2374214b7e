"""The hidden Markov model in run, classify and predict, on simulated reaches."""

import numpy as np
import pytest
from program import handtrace
from studies import files_in, record, rows_of, table, write_study

OPTIONS = ["--label", "side", "--permutations", 39, "--hmm-states", 4]


def bowed_study(folder, seed, axes=2):
    """Reaches that bow up or down, so that they differ only in the order of their steps. `coin`
    has no effect."""
    random = np.random.default_rng(seed)
    trials, samples = [["participant", "trial", "side", "coin"]], [["participant", "trial", "t"]]
    samples[0] += "xyz"[:axes]
    for person, trial in np.ndindex(4, 9):
        trials.append([person, trial, ["up", "down", "flat"][trial % 3], random.integers(2)])
        phase = np.clip(np.arange(-10, 60) / random.uniform(35, 45), 0, 1)
        share = 10 * phase**3 - 15 * phase**4 + 6 * phase**5
        path = np.array([200 * share, [40, -40, 0][trial % 3] * np.sin(np.pi * share), share])
        path += random.normal(0, 0.2, path.shape)
        samples += [[person, trial, i / 100, *row[:axes]] for i, row in enumerate(path.T)]
    return write_study(folder, trials, samples)


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    study = bowed_study(tmp_path_factory.mktemp("hmm") / "study", 1)
    handtrace("run", study, "-o", study.parent / "out", "--models", "hmm", *OPTIONS, "--threads", 1)
    return study, study.parent / "out"


def test_it_is_validated_like_any_model_for_any_threads(trained, tmp_path):
    study, out = trained
    (score,) = table(out / "scores.csv")
    assert (score["model"], score["held_out"]) == ("hmm", "participant")
    assert float(score["balanced_accuracy"]) > 0.9 and float(score["p_value"]) < 0.05
    assert not (out / "importance.csv").exists()
    assert "classified from the movements" in (out / "methods.txt").read_text()
    handtrace("run", study, "-o", tmp_path, "--models", "hmm", *OPTIONS, "--threads", 3)
    assert files_in(tmp_path) == files_in(out)


def test_another_model_ranks_the_features_if_it_too_tells_the_classes_apart(trained, tmp_path):
    options = ["--models", "hmm,tree", "--pair-transforms", "none"]
    told = handtrace("run", trained[0], "-o", tmp_path, *OPTIONS, *options).stderr
    assert record(tmp_path)["classification"]["best_model"] == "hmm"
    assert float(table(tmp_path / "importance.csv")[0]["importance"]) > 0.05
    page = (tmp_path / "report.html").read_text()
    assert "support of the decision tree" in page and "the decision tree relied on" in page
    assert "--pair-transforms has no effect" in told
    handtrace("run", trained[0], "-o", tmp_path, *OPTIONS, *options, "--features", "coin")
    assert record(tmp_path)["classification"]["verdict"] == "told_apart"
    assert not (tmp_path / "importance.csv").exists()


def test_transforms_that_no_model_reads_get_a_note(trained, tmp_path):
    options = [*OPTIONS, "--models", "hmm", "--permutations", 0, "--transforms", "minmax"]
    told = handtrace("run", trained[0], "-o", tmp_path, *options).stderr
    assert "--transforms has no effect on 'hmm'" in told


def test_a_label_without_effect_is_not_found(trained, tmp_path):
    handtrace("run", trained[0], "-o", tmp_path, *OPTIONS, "--models", "hmm,knn", "--label", "coin")
    assert record(tmp_path)["classification"]["verdict"] == "nothing_found"


def test_pairs_and_tuning_take_the_right_sequences(trained, tmp_path):
    options = ["--models", "hmm", "--pairs", "--tune", "--permutations", 0]
    handtrace("run", trained[0], "-o", tmp_path, *OPTIONS, *options)
    scores = [float(row["balanced_accuracy"]) for row in table(tmp_path / "pairs.csv")]
    assert len(scores) == 3 and min(scores) > 0.9


def test_it_predicts_a_new_study_and_refuses_tables(trained, tmp_path):
    out = trained[1]
    rows = rows_of(handtrace("predict", out, bowed_study(tmp_path / "new", 2)).stdout)
    assert len(rows) == 36 and sum(row["predicted"] == row["side"] for row in rows) >= 33
    deep = bowed_study(tmp_path / "deep", 2, axes=3)
    assert "3 dimensions" in handtrace("predict", out, deep, expect=1).stderr
    assert "the study" in handtrace("predict", out, out / "features.csv", expect=1).stderr
    arguments = [out / "features.csv", "-o", tmp_path / "out", *OPTIONS, "--models", "hmm"]
    assert "handtrace run" in handtrace("classify", *arguments, expect=2).stderr
    assert not (tmp_path / "out").exists()
