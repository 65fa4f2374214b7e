"""How trials.csv, the samples and study.ini fit together."""

import pytest
from program import handtrace
from studies import record, rows_of, study_rows, table, write_study


def with_column(trials, name, cells):
    return [row + [cell] for row, cell in zip(trials, [name, *cells])]


def test_each_trial_gets_its_own_fate(tmp_path):
    trials, samples = study_rows(participants=4)
    trials = with_column(trials, "Exclude", ["", "no", "0", "sneezed", "FALSE", "", "", ""])
    samples = [row for row in samples if row[:2] != ["03", 1]]
    for row in samples[1:]:
        if row[:2] == ["03", 2] and row[2] == 0.5:
            row[2] = 0.1
        if row[:2] == ["04", 1] and 0.3 < row[2] < 0.45:
            row[3] = ""
    samples.append(["99", 1, 0, 0, 0])
    study = write_study(tmp_path / "study", trials, samples)
    result = handtrace("run", study, "-o", tmp_path / "out", expect=1)
    run = record(tmp_path / "out")
    fates = ["used"] * 3 + ["excluded", "failed", "failed", "left_out", "used"]
    assert [trial["status"] for trial in run["trials"]] == fates
    page = (tmp_path / "out/report.html").read_text()
    for trial, word in zip(run["trials"][3:], ["sneezed", "no rows", "backward", "gap"]):
        assert word in trial["reason"] and word in page
    assert "participant '99'" in run["notes"][0] and "participant '99'" in result.stderr
    kept = [(row["participant"], row["trial"]) for row in table(tmp_path / "out/features.csv")]
    assert kept == [("01", "1"), ("01", "2"), ("02", "1"), ("04", "2")]


@pytest.mark.parametrize(
    "change, words",
    [
        (lambda rows: rows + [rows[1]], ["lines 2 and 6", "'01'"]),
        (lambda rows: [["subject", *rows[0][1:]], *rows[1:]], ["no column 'participant'"]),
        (lambda rows: with_column(rows, "point_x", [1] * 4), ["line 2", "point_y"]),
        (lambda rows: with_column(rows, "fps", [1, 0, 1, 1]), ["line 3", "above 0"]),
        (lambda rows: with_column(rows, "end_frame", [1, 1, 1.5, 1]), ["line 4", "whole"]),
        (lambda rows: with_column(rows, "onset_time", ["1 s"] * 4), ["line 2", "'1 s'"]),
        (lambda rows: with_column(rows, "reactTime", [1] * 4), ["reactTime", "rename"]),
    ],
)
def test_a_wrong_table_of_trials_stops_the_run_at_once(tmp_path, change, words):
    trials, samples = study_rows()
    study = write_study(tmp_path / "study", change(trials), samples)
    message = handtrace("run", study, "-o", tmp_path / "out", expect=1).stderr
    assert all(word in message for word in ["trials.csv", *words]), message
    assert not (tmp_path / "out").exists()


def test_given_times_set_the_movement_and_a_mistyped_column_is_noted(tmp_path):
    trials, samples = study_rows()
    for name, value in [("stimulus_time", 0.05), ("onset_time", 0.25), ("grasp_time", 0.55)]:
        trials = with_column(trials, name, [value] * 4)
    trials = with_column(trials, "offset_time", [0.5, "", "", ""])
    trials = with_column(trials, "excluded", [1] * 4)
    result = handtrace("features", write_study(tmp_path, trials, samples))
    rows = rows_of(result.stdout)
    assert [float(row["reactTime"]) for row in rows] == pytest.approx([0.2] * 4)
    assert [float(row["movementTime"]) for row in rows] == pytest.approx([0.25, 0.3, 0.3, 0.3])
    assert "did you mean 'exclude'" in result.stderr and result.stderr.count("\n") == 1


def test_the_command_line_wins_over_study_ini(tmp_path):
    study = write_study(tmp_path, *study_rows())
    plain = handtrace("features", study).stdout
    wide = handtrace("features", study, "--window-fraction", 0.5).stdout
    assert wide != plain
    ini = "\ufeff; ours\r\n[smoothing]\r\nWindow_Fraction = 0.5 \r\nlabel = target\r\n"
    (study / "study.ini").write_bytes(ini.encode())
    assert handtrace("features", study).stdout == wide
    assert handtrace("features", study / "trials.csv").stdout == wide
    assert handtrace("features", study, "--window", 80).stdout == plain


@pytest.mark.parametrize(
    "line, words",
    [
        ("windw = 60", "did you mean 'window'"),
        ("window = wide", "'wide'"),
        ("window", "="),
        ("[smoothing]\nesed = 2", "did you mean 'seed'"),
        ("window[ms] = 60", "no option 'window[ms]'"),
        ("filter = svagol", "did you mean 'savgol'"),
        ("[split_trials]", "did you mean 'split-trials = true'"),
    ],
)
def test_a_wrong_study_ini_is_an_error(tmp_path, line, words):
    (write_study(tmp_path, *study_rows()) / "study.ini").write_text(line)
    message = handtrace("features", tmp_path, expect=2).stderr
    assert "study.ini" in message and words in message


@pytest.mark.parametrize(
    "command", ["run", "features", "endurance", "grasp train", "target evaluate", "menu evaluate"]
)
def test_every_command_on_a_study_checks_study_ini(tmp_path, command):
    study = write_study(tmp_path / "study", *study_rows())
    (study / "study.ini").write_text("windwo = 60")
    result = handtrace(*command.split(), study, "-o", tmp_path / "out", expect=2)
    assert "did you mean 'window'" in result.stderr


@pytest.mark.parametrize(
    "name", ["corrections.csv.txt", "Trials.csv.TXT", "study.ini.txt", "corrections.csv.csv"]
)
def test_a_second_ending_is_an_error(tmp_path, name):
    study = write_study(tmp_path, *study_rows())
    for harmless in ["corrections.txt", "corrections.csv.old", "notes.csv.txt"]:
        (study / harmless).write_text("anything")
    handtrace("features", study)
    (study / name).write_text("anything")
    message = handtrace("features", study, expect=1).stderr
    assert f"{name}: is not read" in message and f"called {name[:-4].lower()}," in message


def test_what_is_no_study_is_refused_with_the_remedy(tmp_path):
    assert "check the name" in handtrace("features", tmp_path / "absent", expect=1).stderr
    assert "no trials.csv" in handtrace("features", tmp_path, expect=1).stderr
    (tmp_path / "trials.xlsx").write_bytes(b"PK\3\4")
    assert "CSV UTF-8" in handtrace("features", tmp_path, expect=1).stderr
    (tmp_path / "Trials.CSV").write_text("participant,trial\n1,1\n")
    assert "add a column 'video'" in handtrace("features", tmp_path, expect=1).stderr


def test_accents_match_however_they_are_stored(tmp_path):
    trials, samples = study_rows(participants=1)
    trials[1][0], trials[2][0] = "Zo\u00eb", "Zoe\u0308"
    for row in samples[1:]:
        row[0] = "Zoe\u0308"
    rows = rows_of(handtrace("features", write_study(tmp_path, trials, samples)).stdout)
    assert [row["participant"] for row in rows] == ["Zo\u00eb"] * 2


@pytest.mark.parametrize("floated", [0, 1])
def test_whole_numbers_match_with_or_without_a_zero_fraction(tmp_path, floated):
    tables = study_rows()
    clean = rows_of(handtrace("features", write_study(tmp_path, *tables)).stdout)
    for row in tables[floated][1:]:
        row[1] = float(row[1])
    result = handtrace("features", write_study(tmp_path, *tables))
    assert [row["trajDist"] for row in rows_of(result.stdout)] == [row["trajDist"] for row in clean]
    assert not result.stderr


def test_no_samples_serve_two_trials(tmp_path):
    trials, samples = study_rows(participants=1)
    trials[1:1] = [["01", name, "far", ""] for name in ("1.0", "2.01", "20")]
    result = handtrace("features", write_study(tmp_path, trials, samples), expect=1)
    assert [row["trial"] for row in rows_of(result.stdout)] == ["1", "2"]
