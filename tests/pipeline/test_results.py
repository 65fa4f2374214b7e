"""`run` on samples and `classify`: what is learnt from, and what the output folder holds."""

import json
import random
import re

import pytest
from program import handtrace, shared
from studies import (
    ALWAYS_WRITTEN,
    FAST,
    QUICK,
    as_csv,
    files_in,
    record,
    study_rows,
    table,
    write_study,
)

SCORE_FILES = ["scores.csv", "importance.csv", "confusion.csv", "predictions.csv", "embedding.csv"]
EFFECT_FILES = ["effects.csv", "means.csv"]


@pytest.fixture
def study(tmp_path):
    return write_study(tmp_path / "study", *study_rows(participants=6, repeats=4))


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


def test_run_writes_the_same_bytes_for_any_threads_and_classify_agrees(study, out, tmp_path):
    options = ["--label", "Target", *QUICK]
    result = handtrace("run", study, "-o", out, *options, "--threads", 1)
    files, run = files_in(out), record(out)
    assert set(files) == {
        *SCORE_FILES,
        *EFFECT_FILES,
        "features.csv",
        "model.json",
        *ALWAYS_WRITTEN,
    }
    assert run["classification"]["verdict"] == "told_apart"
    assert "weight" not in run["classification"]["features"]
    assert run["counts_by_condition"]["far"]["used"] == 12
    assert result.stdout == f"{run['answer'].rstrip()}\nReport: {out}/report.html\n"
    for score in table(out / "scores.csv"):
        guesses = [row for row in table(out / "predictions.csv") if row["model"] == score["model"]]
        right = sum(row["true"] == row["predicted"] for row in guesses)
        assert float(score["accuracy"]) == pytest.approx(right / 24) and score["chance"] == "0.5"
        assert len({(row["participant"], row["fold"]) for row in guesses}) == 6
    handtrace("run", study, "-o", out, *options, "--threads", 3)
    assert files_in(out) == files
    handtrace("classify", out / "features.csv", "-o", tmp_path / "again", *options)
    assert all(
        files_in(tmp_path / "again")[name] == files[name] for name in SCORE_FILES + EFFECT_FILES
    )


def test_earlier_results_go_and_other_files_stay(study, out):
    handtrace("run", study, "-o", out, "--label", "target", *QUICK)
    (out / "notes.txt").write_text("mine")
    before = files_in(out)
    handtrace("run", study, "-o", out, "--label", "targte", expect=1)
    handtrace("classify", out / "features.csv", "-o", out, "--label", "target", expect=1)
    assert files_in(out) == before
    handtrace("run", study, "-o", out)
    assert set(files_in(out)) == {"features.csv", *ALWAYS_WRITTEN, "notes.txt"}


@pytest.mark.parametrize("name", ["scores.csv", "run.json"])
def test_a_file_that_is_not_ours_is_never_replaced(study, out, name):
    out.mkdir()
    (out / name).write_text("mine")
    assert name in handtrace("run", study, "-o", out, expect=1).stderr
    assert files_in(out) == {name: b"mine"}


def test_an_edited_record_removes_nothing_outside_the_folder(study, out):
    handtrace("run", study, "-o", out)
    edited = record(out)
    edited["files"].append("../study/trials.csv")
    (out / "run.json").write_text(json.dumps(edited))
    handtrace("run", study, "-o", out)
    assert (study / "trials.csv").exists()


def test_all_else_is_written_when_classifying_proves_impossible(tmp_path, out):
    trials, samples = study_rows()
    still = [row[:3] + [1, 1] if row[1] == 2 else row for row in samples]
    study = write_study(tmp_path / "study", trials, still)
    result = handtrace("run", study, "-o", out, "--label", "target", expect=1)
    assert "only one class" in result.stderr
    assert set(files_in(out)) == {"features.csv", *ALWAYS_WRITTEN}
    assert len(table(out / "features.csv")) == 2
    assert record(out)["classification"]["verdict"] == "impossible"
    assert record(out)["counts_by_condition"]["near"]["left_out"] == 2


def foreign_table(path, change=lambda rows: None):
    generator = random.Random(1)
    rows = [["participant", "trial", "hand", "day", "noise", "signal", "exclude"]]
    for i in range(48):
        hand = ["=left", "<b>right"][i % 2]
        rows.append(
            [i // 8, i, hand, "2024-01-05", generator.random(), i % 2 + generator.random(), 0]
        )
    change(rows)
    path.write_text(as_csv(rows))
    return path


def test_classify_takes_any_numeric_columns_and_accounts_for_every_row(tmp_path, out):
    def spoil(rows):
        rows[1][2], rows[2][0], rows[3][6], rows[4][4] = "NA", "", 1, "NaN"

    path = foreign_table(tmp_path / "in.csv", spoil)
    result = handtrace("classify", path, "-o", out, "--label", "hand", *QUICK)
    assert "columns: noise, signal\n" in result.stderr
    trials = record(out)["trials"]
    assert [trial["status"] for trial in trials[:4]] == ["left_out"] * 2 + ["excluded", "used"]
    assert "'hand'" in trials[0]["reason"] and "'participant'" in trials[1]["reason"]
    assert table(out / "importance.csv")[0]["feature"] == "signal"
    assert {row["true"] for row in table(out / "confusion.csv")} == {"'=left", "<b>right"}
    assert "<b>right" not in (out / "report.html").read_text()
    handtrace("classify", path, "-o", out, "--label", "hand", "--features", "noise", *QUICK)
    assert record(out)["classification"]["features"] == ["noise"]
    assert record(out)["classification"]["verdict"] == "nothing_found"


@pytest.mark.parametrize(
    "change, options, words",
    [
        (lambda rows: rows[5].__setitem__(5, "1.5 m"), [], "line 6: '1.5 m' in column 'signal'"),
        (lambda rows: rows[5].__setitem__(2, "=Left"), [], "line 6 has '=Left' in column 'hand'"),
        (lambda rows: rows[5].__setitem__(2, "=left."), [], "line 6 has '=left.' in column 'hand'"),
        (lambda rows: [row.__setitem__(4, "1,234.5") for row in rows[1:]], [], "thousands"),
        (lambda rows: rows.append(rows[2]), [], "line 50 repeats line 3"),
        (lambda rows: None, ["--group", "participnt"], "did you mean 'participant'"),
        (lambda rows: None, ["--features", "day"], "'2024-01-05' in column 'day'"),
        (lambda rows: None, ["--label", "day"], "only one class, '2024-01-05'"),
    ],
)
def test_classify_refuses_a_doubtful_table(tmp_path, out, change, options, words):
    path = foreign_table(tmp_path / "in.csv", change)
    result = handtrace("classify", path, "-o", out, "--label", "hand", *options, expect=1)
    assert words in result.stderr and not out.exists()


def test_features_renamed_in_words_and_a_unicode_minus_give_the_same_scores(study, out, tmp_path):
    header, rows = handtrace("features", study).stdout.split("\n", 1)
    in_words = re.sub(r"(?<=[a-z])([A-Z])", r"_\1", header).lower()
    assert "start_x" in in_words and ",-" in rows
    results = []
    for text in (f"{header}\n{rows}", in_words + "\n" + rows.replace(",-", ",\u2212")):
        (tmp_path / "in.csv").write_text(text)
        handtrace("classify", tmp_path / "in.csv", "-o", out, "--label", "target", *QUICK)
        results.append([table(out / name) for name in SCORE_FILES])
    assert results[0] == results[1]


def test_conditions_sort_as_people_count(tmp_path, out):
    names = ["-3", "2.5", "10", "a2", "a10", "b1"]

    def relabel(rows):
        for i, row in enumerate(rows[1:]):
            row[2] = names[-1 - i % 6]

    path = foreign_table(tmp_path / "in.csv", relabel)
    handtrace("classify", path, "-o", out, "--label", "hand", *QUICK)
    assert list(dict.fromkeys(row["true"] for row in table(out / "confusion.csv"))) == names
    page = (out / "report.html").read_text().split('id="confusion"')[1]
    assert sorted(names, key=lambda name: page.index(f"<bdi>{name}</bdi>")) == names


def test_the_origin_of_samples_is_not_called_a_corner(study, out):
    handtrace("run", study, "-o", out, "--label", "target", "--features", "endX", *QUICK)
    for text in (record(out)["answer"], (out / "report.html").read_text()):
        assert "origin of the coordinates" in text and "corner" not in text


def test_mouse_choices_are_told_apart_with_participants_held_out(out):
    study = shared("studies/mouse-choices")
    handtrace("run", study, "-o", out, "--label", "condition", "--permutations", 0, **FAST)
    scores = table(out / "scores.csv")
    assert max(float(row["balanced_accuracy"]) for row in scores) >= 0.60
    assert {row["held_out"] for row in scores} == {"participant"}
