"""`predict` on tables and studies, with the settings that the model was trained with."""

import json
import shutil

import pytest
from program import handtrace
from studies import QUICK, as_csv, reach, rows_of, study_rows, table, write_study

MEASURING = ["--window", 150, "--threshold-percent", 8]
# Its support changes smoothly with the features, so it shows how they were measured.
SMOOTH_MODEL = ["--label", "target", "--models", "mlp", "--mlp-epochs", 20, "--mlp-rate", 0.003]


def make_study(folder, scale=1, joint=None):
    trials, samples = study_rows(participants=6, repeats=4)
    names = [f"{joint}_{axis}" if joint else axis for axis in "xy"]
    rows = [[*row[:3], row[3] * scale, row[4] * scale] for row in samples[1:]]
    return write_study(folder, trials, [samples[0][:3] + names, *rows])


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    return make_study(tmp_path_factory.mktemp("study"))


@pytest.fixture(scope="module")
def out(study, tmp_path_factory):
    folder = tmp_path_factory.mktemp("out")
    handtrace("run", study, "-o", folder, *SMOOTH_MODEL, *MEASURING, *QUICK)
    return folder


@pytest.fixture(scope="module")
def expected(out):
    return handtrace("predict", out, out / "features.csv").stdout


def origin(folder):
    return json.loads((folder / "model.json").read_text())["origin"]


def write_table(path, rows):
    path.write_text(as_csv([list(rows[0]), *(row.values() for row in rows)]))
    return path


def test_a_study_is_measured_with_the_models_settings(study, out, expected, tmp_path):
    rows = rows_of(expected)
    assert list(rows[0])[:3] == ["participant", "trial", "target"] and len(rows) == 24
    for row in rows:
        assert row["predicted"] == row["target"] and float(row[f"support_{row['target']}"]) > 0.5
    result = handtrace("predict", out / "model.json", study, "-o", tmp_path / "p.csv")
    assert (tmp_path / "p.csv").read_text() == expected and not result.stderr
    assert handtrace("predict", out, out).stdout == expected
    handtrace("features", study, "-o", tmp_path / "default.csv")
    other = handtrace("predict", out, tmp_path / "default.csv")
    assert other.stdout != expected and "does not say how" in other.stderr


def test_a_studys_own_smoothing_is_overruled_aloud(study, out, expected, tmp_path):
    shutil.copytree(study, tmp_path / "new")
    (tmp_path / "new" / "study.ini").write_text("[study]\nwindow = 40\nrobust-passes = 2\n")
    result = handtrace("predict", out, tmp_path / "new")
    assert result.stdout == expected and "--window 150 and not 40" in result.stderr
    handtrace("predict", out, study, "--window", 40, expect=2)
    handtrace("run", tmp_path / "new", "-o", tmp_path / "other")
    result = handtrace("predict", out, tmp_path / "other" / "features.csv", expect=1)
    assert "--window 40 and not 150" in result.stderr and not result.stdout


def test_a_preset_is_carried_as_its_options(study, tmp_path):
    options = ["--preset", "thesis", "--transforms", "standard", "--permutations", 0]
    handtrace("run", study, "-o", tmp_path, *SMOOTH_MODEL, "--mlp-layers", 8, *options)
    assert origin(tmp_path)["window-fraction"] == "0.5" and "preset" not in origin(tmp_path)
    results = [handtrace("predict", tmp_path, source) for source in (study, tmp_path)]
    assert results[0].stdout == results[1].stdout


def test_a_track_is_one_trial(out, tmp_path):
    for length, target in [(104, "near"), (207, "far")]:
        (tmp_path / "track.csv").write_text(as_csv([["t", "x", "y"], *reach(length)]))
        rows = rows_of(handtrace("predict", out, tmp_path / "track.csv").stdout)
        assert [row["predicted"] for row in rows] == [target]


def test_the_models_joint_is_measured(tmp_path):
    study, out = make_study(tmp_path / "study", joint="wrist"), tmp_path / "out"
    handtrace("run", study, "-o", out, *SMOOTH_MODEL, "--permutations", 0, "--window", "auto")
    assert origin(out)["joint"] == "wrist" and float(origin(out)["window"]) > 0
    result = handtrace("predict", out, study)
    assert "was not tested against chance" in result.stderr
    unnamed = handtrace("predict", out, make_study(tmp_path / "unnamed"))
    assert unnamed.stdout == result.stdout and "trained on wrist" in unnamed.stderr
    thumb = make_study(tmp_path / "thumb", joint="thumb_tip")
    assert "no joint 'wrist'" in handtrace("predict", out, thumb, expect=1).stderr
    assert handtrace("predict", out, thumb, "--joint", "thumb_tip").stdout == result.stdout


def test_columns_are_matched_by_name(out, expected, tmp_path):
    rows = [{k.upper(): row[k] for k in reversed(row)} for row in table(out / "features.csv")]
    result = handtrace("predict", out, write_table(tmp_path / "t.csv", rows))
    assert [r["support_far"] for r in rows_of(result.stdout)] == [
        r["support_far"] for r in rows_of(expected)
    ]
    rows[0] = dict.fromkeys(rows[0], "") | {"TRIAL": 1}
    result = handtrace("predict", out, write_table(tmp_path / "t.csv", rows))
    assert rows_of(result.stdout)[0]["predicted"] == "" and "1 of 24 rows have no" in result.stderr
    for row in rows:
        del row["MEANVEL"]
    result = handtrace("predict", out, write_table(tmp_path / "t.csv", rows), expect=1)
    assert "the model needs: meanVel;" in result.stderr


@pytest.mark.parametrize("scale", [0.001, 0.25, 2])
def test_other_units_are_noticed(out, tmp_path, scale):
    result = handtrace("predict", out, make_study(tmp_path, scale))
    assert "outside the training range" in result.stderr and "units" in result.stderr


def test_classify_takes_the_settings_only_of_the_table_that_they_made(study, out, tmp_path):
    results = shutil.copytree(out, tmp_path / "results")
    rows = [
        {**row, "meanVel": f"{float(row['meanVel']):.6g}"} for row in table(out / "features.csv")
    ]
    write_table(results / "edited.csv", rows[2:])
    handtrace("features", study, "-o", results / "unrelated.csv")
    for name, known in [("features", origin(out)), ("edited", origin(out)), ("unrelated", None)]:
        folder = tmp_path / name
        handtrace(
            "classify", results / f"{name}.csv", "-o", folder, *SMOOTH_MODEL, "--permutations", 0
        )
        assert origin(folder) == known
    assert "did not say how" in handtrace("predict", folder, study, expect=1).stderr


def test_a_model_at_chance_says_so(tmp_path):
    rows = [{"participant": i // 8, "side": i % 2, "size": i // 2} for i in range(48)]
    path = write_table(tmp_path / "t.csv", rows)
    handtrace("classify", path, "-o", tmp_path / "out", "--label", "side", *QUICK)
    result = handtrace("predict", tmp_path / "out", path)
    assert "not shown to beat chance" in result.stderr and rows_of(result.stdout)[0]["line"] == "2"


def test_inputs_are_never_overwritten(study, out):
    for target in (out / "model.json", study / "samples.csv"):
        before = target.read_bytes()
        handtrace("predict", out, study, "-o", target, expect=2)
        assert target.read_bytes() == before
    handtrace("predict", out, expect=2)
    assert "holds no model.json" in handtrace("predict", study, out, expect=1).stderr


@pytest.mark.parametrize(
    "column, seconds", [("onset_time", 0.2), ("grasp_time", 0.6), ("stimulus_time", 0.05)]
)
def test_times_supplied_on_one_side_only_are_refused(study, out, tmp_path, column, seconds):
    timed, trained = shutil.copytree(study, tmp_path / "timed"), tmp_path / "trained"
    rows = table(study / "trials.csv")
    write_table(timed / "trials.csv", [{**row, column: seconds} for row in rows])
    handtrace("run", timed, "-o", trained, *SMOOTH_MODEL, *MEASURING, *QUICK)
    assert len(rows_of(handtrace("predict", trained, timed).stdout)) == 24
    for model, given, remedy in [
        (out, timed, "remove that column"),
        (out, trained, "remove that column"),
        (trained, study, "give that time"),
    ]:
        result = handtrace("predict", model, given, expect=1)
        assert column in result.stderr and remedy in result.stderr and not result.stdout


def test_a_bare_table_is_said_to_be_unchecked(study, out, tmp_path):
    bare, plain = tmp_path / "bare.csv", tmp_path / "plain"
    handtrace("features", study, "-o", bare, "--window", 200)
    handtrace("run", study, "-o", plain, *SMOOTH_MODEL, *QUICK)
    assert "needs the default settings;" in handtrace("predict", plain, bare).stderr
    assert "but --window 150 --threshold-percent 8;" in handtrace("predict", out, bare).stderr
