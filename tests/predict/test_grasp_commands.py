"""`grasp train`, `adapt` and `predict` as a user meets them, on a small simulated study."""

import csv
import io
import json
import math
import select
import subprocess
from pathlib import Path

import pytest

from tests.support.program import PROGRAM, handtrace, shared

QUICK = ("--model", "linear", "--calibration-folds", 2, "--inputs", "vh+fp", "--row-steps", 2)
KEPT = Path(__file__).parent / "format1"


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text)))


def text_of(rows):
    text = io.StringIO()
    writer = csv.DictWriter(text, list(rows[0]), lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def write_study(folder, trials, samples):
    folder.mkdir()
    (folder / "trials.csv").write_text(text_of(trials))
    (folder / "samples.csv").write_text(text_of(samples))
    return folder


def key(row):
    return row["participant"], row["trial"]


def places(row, change):
    return {
        n: change(float(v)) if v and n[-2:] in ("_x", "_y", "_z") else v for n, v in row.items()
    }


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("grasp") / "study"
    options = ("--participants", 2, "--trials", 9, "--fps", 30, "--dropped", 0)
    handtrace("simulate", "--kind", "grasp", *options, "-o", folder)
    return folder


@pytest.fixture(scope="module")
def trials(study):
    return rows_of((study / "trials.csv").read_text())


@pytest.fixture(scope="module")
def samples(study):
    return rows_of((study / "samples.csv").read_text())


@pytest.fixture(scope="module")
def first(samples):
    return [row for row in samples if key(row) == key(samples[0])]


def train(study, path, target, *options, **how):
    return handtrace("grasp", "train", study, "--target", target, *options, "-o", path, **how)


@pytest.fixture(scope="module")
def model(study):
    result = train(study, study.parent / "model.json", "distance", *QUICK, "--threads", 2)
    assert "simulated" in result.stdout and "distance is to the object" in result.stdout
    return study.parent / "model.json"


def predict(model, rows, **how):
    return handtrace("grasp", "predict", model, input=text_of(rows), **how)


def test_each_row_is_answered_and_trials_do_not_mix(model, trials, samples):
    rows = rows_of(predict(model, samples).stdout)
    assert [(key(r), float(r["t"])) for r in rows] == [(key(r), float(r["t"])) for r in samples]
    assert all((row["status"] == "ok") == bool(row["distance"]) for row in rows)
    alone = [row for row in samples if key(row) == key(trials[5])]
    assert rows_of(predict(model, alone).stdout) == [r for r in rows if key(r) == key(trials[5])]
    trial_of = {key(trial): trial for trial in trials}
    lifting = [r for r in rows if r["status"] == "moving_on"]
    assert lifting and all(float(r["t"]) > float(trial_of[key(r)]["grasp_time"]) for r in lifting)


def test_the_fifth_finger_has_two_names(model, first):
    renamed = [{n.replace("pinky", "little"): v for n, v in row.items()} for row in first]
    assert renamed != first and "pinky_tip" in model.read_text()
    assert predict(model, renamed).stdout == predict(model, first).stdout


def point(row, name):
    return [float(row[f"{name}_{axis}"]) for axis in "xyz"]


def test_the_object_is_found_far_nearer_than_the_hand_is(study, trials, samples, tmp_path):
    train(study, tmp_path / "model.json", "distance", *QUICK[:4])
    trial_of = {key(trial): trial for trial in trials}
    errors, hands, within = [], [], []
    for row, sample in zip(rows_of(predict(tmp_path / "model.json", samples).stdout), samples):
        trial = trial_of[key(row)]
        if row["object_x"] and float(row["t"]) < float(trial["grasp_time"]):
            errors.append(math.dist(point(row, "object"), point(trial, "object")))
            hands.append(math.dist(point(sample, "palm"), point(trial, "object")))
            within.append(errors[-1] <= float(row["object_margin"]))
    assert len(errors) > 50 and sum(errors) < sum(hands) / 3
    assert sum(within) > 0.9 * len(within)


def test_no_prediction_depends_on_a_later_sample(model, trials, first):
    cut = sum(float(row["t"]) < float(trials[0]["grasp_time"]) - 0.2 for row in first)
    changed = first[:cut] + [places(row, lambda value: value + 0.01) for row in first[cut:]]
    before, after = (rows_of(predict(model, rows).stdout) for rows in (first, changed))
    assert before[cut - 1]["status"] == "ok"
    assert before[:cut] == after[:cut] and before[cut : cut + 2] != after[cut : cut + 2]


def test_a_row_is_answered_before_the_next_is_written(model, first):
    command = [PROGRAM, "grasp", "predict", model]
    lines = text_of(first[:4]).encode().splitlines(keepends=True)
    with subprocess.Popen(command, bufsize=0, stdin=-1, stdout=-1, stderr=-1) as process:
        for line in lines:
            process.stdin.write(line)
            assert select.select([process.stdout], [], [], 60)[0]
            assert process.stdout.readline().split(b",")[:2] == line.split(b",")[:2]
        process.stdin.close()


def test_names_threads_and_all_after_the_grasp_leave_no_trace(model, trials, samples, tmp_path):
    grasps = {key(trial): float(trial["grasp_time"]) for trial in trials}
    changed = [
        places(row, lambda value: 9) if float(row["t"]) > grasps[key(row)] else row
        for row in samples
    ]
    renamed = ([{**row, "trial": "x" + row["trial"]} for row in rows] for rows in (trials, changed))
    other = write_study(tmp_path / "other", *renamed)
    (other / "study.ini").write_text("[handtrace]\nsimulated = true\n")
    train(other, tmp_path / "model.json", "distance", *QUICK, "--threads", 1)
    assert (tmp_path / "model.json").read_text() == model.read_text()


def test_unusable_trials_are_left_out_with_reasons(trials, samples, tmp_path):
    table = [{**trial, "exclude": "", "time": trial["size"]} for trial in trials]
    table[0]["exclude"], table[1]["grasp_time"], table[2]["time"] = "yes", "", ""
    onset = float(trials[3]["onset_time"])
    kept = [r for r in samples if key(r) != key(trials[3]) or not 0.1 < float(r["t"]) - onset < 0.4]
    onset = float(trials[4]["onset_time"])
    kept = [
        r | {"thumb_tip_x": "", "thumb_tip_y": "", "thumb_tip_z": ""}
        if key(r) == key(trials[4]) and 0.1 < float(r["t"]) - onset < 0.4
        else r
        for r in kept
    ]
    study = write_study(tmp_path / "study", table, kept)
    result = train(study, tmp_path / "model.json", "column:time,shape", *QUICK)
    assert "13 trials by 2 participants; 4 left out" in result.stdout
    assert "thumb_tip is missing" in result.stderr
    for reason in ("has no grasp_time", "has no time", "missing for longer than --bridge"):
        assert reason in result.stderr
    rows = rows_of(predict(tmp_path / "model.json", kept[-70:]).stdout)
    for row in (row for row in rows if row["status"] == "ok"):
        assert sum(float(v) for n, v in row.items() if n[:7] == "p_time_") == pytest.approx(1)
        assert row["predicted_shape"] in row["plausible_shape"].split("|")
    assert any(row["status"] == "ok" for row in rows)
    assert "--target column:time" in train(study, tmp_path / "m", "time", *QUICK).stderr


@pytest.mark.parametrize("typed, meant", [("tiem", "time"), ("side", "size")])
def test_a_mistyped_target_gets_the_nearest_measure_or_column(study, tmp_path, typed, meant):
    assert f"did you mean '{meant}'?" in train(study, tmp_path / "m", typed, expect=1).stderr


def test_a_model_that_is_no_better_than_its_baseline_says_so(study, trials, samples, tmp_path):
    """Each participant has a class of their own, which the other can never teach."""
    table = [{**trial, "who": trial["participant"]} for trial in trials]
    path = tmp_path / "model.json"
    account = train(write_study(tmp_path / "study", table, samples), path, "who", *QUICK).stdout
    assert "right in 0.0% of reaches" in account and "against 50.0%" in account
    assert "no better than a trivial" in account
    assert "no better than a trivial" in predict(path, samples[:80]).stderr
    assert "not shown to be better" in train(study, path, "time", *QUICK[:4]).stdout  # two people
    assert "learned from simulated data" in predict(path, samples[:80]).stderr
    alone = write_study(tmp_path / "alone", trials[:9], samples)
    assert "Warning" not in train(alone, path, "time", "--model", "tree").stdout
    assert "baseline" not in predict(path, samples[:80]).stderr


@pytest.mark.parametrize("name, option", [("knn", "--knn-rows"), ("svr", "--svm-rows")])
def test_learning_from_a_sample_is_told(study, tmp_path, name, option):
    options = ("--model", name, "--calibration-folds", 2, "--copies", 0)
    account = train(study, tmp_path / "model.json", "time", *options, option, 100).stdout
    assert f"{name} learned from a random 100 of" in account and option in account
    assert "random" not in train(study, tmp_path / "model.json", "time", *options).stdout


def test_a_joint_that_was_not_found_is_no_position(model, first):
    def hide(cell):
        gone = {f"index_tip_{axis}": cell for axis in "xyz"} | {"index_tip_conf": 0}
        return [row | (gone if i % 9 > 6 else {"index_tip_conf": 1}) for i, row in enumerate(first)]

    answer = predict(model, hide(0)).stdout
    assert ",ok," in answer and answer == predict(model, hide("")).stdout


def test_a_study_in_two_units_is_refused(trials, samples, tmp_path):
    def enlarged(rows, who):
        return [places(r, lambda v: 100 * v) if r["participant"] in who else r for r in rows]

    study = write_study(tmp_path / "objects", enlarged(trials, ["p01", "p02"]), samples)
    result = train(study, tmp_path / "model.json", "distance", *QUICK, expect=1)
    assert "in the unit and axes of the samples" in result.stderr
    study = write_study(tmp_path / "people", trials, enlarged(samples, ["p02"]))
    result = train(study, tmp_path / "model.json", "size", *QUICK, expect=1)
    assert "for participant p02" in result.stderr and "one unit" in result.stderr


def test_samples_that_miss_the_grasp_say_why(trials, samples, tmp_path):
    grasps = {key(trial): float(trial["grasp_time"]) for trial in trials}
    cut = [row for row in samples if float(row["t"]) < grasps[key(row)] - 0.25]
    in_ms = [{**row, "t": 1000 * float(row["t"])} for row in samples]
    for name, rows, reason in ("cut", cut, "no sample in the last"), ("ms", in_ms, "in seconds"):
        study = write_study(tmp_path / name, trials, rows)
        assert reason in train(study, tmp_path / "model.json", "time", *QUICK, expect=1).stderr


def test_an_adapted_model_is_saved_and_the_original_kept(model, study, first, tmp_path):
    adapted, options = tmp_path / "adapted.json", ("--participant", "p01", "--windows", 50)
    result = handtrace("grasp", "adapt", model, study, *options, "-o", adapted)
    assert "50 windows of 9 trials by 1 participant" in result.stdout
    assert predict(adapted, first).stdout != predict(model, first).stdout
    assert "another name" in handtrace("grasp", "adapt", model, study, "-o", model, expect=2).stderr


def test_other_units_and_dimensions_are_refused(model, first):
    result = predict(model, [places(row, lambda value: 1000 * value) for row in first], expect=1)
    assert "same unit" in result.stderr and ",ok," not in result.stdout
    flat = [{name: value for name, value in row.items() if name[-1] != "z"} for row in first]
    assert "dimensions" in predict(model, flat, expect=1).stderr


@pytest.mark.parametrize(
    "change, message",
    [
        ({"axes": 2}, "checksum"),
        ({"format": 2}, "newer"),
        ({"kind": "other"}, "no handtrace grasp"),
    ],
)
def test_a_changed_model_is_refused(model, first, tmp_path, change, message):
    (tmp_path / "model.json").write_text(json.dumps({**json.loads(model.read_text()), **change}))
    assert message in predict(tmp_path / "model.json", first, expect=1).stderr


def test_a_model_must_suit_its_target(study, tmp_path):
    result = train(study, tmp_path / "model.json", "size", "--model", "minimum-jerk", expect=2)
    assert "choose from lstm, linear" in result.stderr


def test_a_model_of_format_1_predicts_as_it_did():
    rows = rows_of(handtrace("grasp", "predict", KEPT / "model.json", KEPT / "samples.csv").stdout)
    due = rows_of((KEPT / "predictions.csv").read_text())
    assert [row["status"] for row in rows] == [row["status"] for row in due]
    for name in ("time_to_grasp", "distance_high"):
        found, kept = ([float(row[name]) for row in table if row[name]] for table in (rows, due))
        assert kept and found == pytest.approx(kept, abs=1e-4)


def test_a_real_recording_in_3d_streams_through_a_model_of_another_study(tmp_path):
    result = train(
        shared("studies/optotrak-grasps"), tmp_path / "model.json", "time", "--model", "linear"
    )
    assert "found from the motion" in result.stderr
    handtrace("import", shared("exports/qualisys-hand.tsv"), "-o", tmp_path / "hand")
    result = handtrace("grasp", "predict", tmp_path / "model.json", tmp_path / "hand/samples.csv")
    statuses = [row["status"] for row in rows_of(result.stdout)]
    assert len(statuses) == 6000 and {"ok", "resting", "no_hand"} <= set(statuses)


def test_the_file_on_standard_input_is_not_replaced(first, tmp_path):
    path = tmp_path / "samples.csv"
    path.write_text(text_of(first))
    with open(path) as samples:
        model = next(KEPT.glob("*.json"))
        refusal = handtrace("grasp", "predict", model, "-o", path, stdin=samples, expect=2)
    assert "is an input" in refusal.stderr and path.read_text() == text_of(first)
