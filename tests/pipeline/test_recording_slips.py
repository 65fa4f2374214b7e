"""Slips in how a study was recorded or saved, which could pass for numbers or for an effect."""

import pytest
from program import ffmpeg, handtrace
from studies import QUICK, as_csv, reach, rows_of, study_rows, write_study

HEADER = ["participant", "trial", "t", "x", "y"]
CAUTIONS = ["differ in size", "in one unit", "different rates", "stands still"]


def cautions_in(text):
    return [caution for caution in CAUTIONS if caution in text]


def features_of(tmp_path, rows, **options):
    (tmp_path / "samples.csv").write_text(as_csv([HEADER[2:], *rows]))
    return handtrace("features", tmp_path / "samples.csv", **options)


def run_with(tmp_path, samples_of):
    trials, _ = study_rows(participants=3, repeats=2)
    samples = [[*row[:2], *sample] for row in trials[1:] for sample in samples_of(*row[:3])]
    study = write_study(tmp_path / "study", trials, [HEADER, *samples])
    return handtrace("run", study, "-o", tmp_path / "out", "--label", "target", *QUICK).stdout


def test_a_sound_study_gets_no_caution(tmp_path):
    assert cautions_in(run_with(tmp_path, lambda person, *_: reach(100 * int(person)))) == []


def test_conditions_at_different_rates_are_named(tmp_path):
    answer = run_with(tmp_path, lambda *row: reach(100, 240 if row[2] == "far" else 120))
    assert cautions_in(answer) == ["different rates"]
    assert "“near” at 120 Hz, and “far” at 240 Hz" in answer


def test_a_participant_in_another_unit_is_named(tmp_path):
    def samples_of(person, *_):
        scale = 10 if person == "02" else 1
        return [[t, x * scale, y * scale] for t, x, y in reach(100)]

    answer = run_with(tmp_path, samples_of)
    assert cautions_in(answer) == ["in one unit"] and "for participant “02”" in answer


def test_clips_of_different_sizes_are_named(tmp_path):
    study = tmp_path / "study"
    small = "--width 320 --height 240 --fps 120 --participants 1 --trials 2".split()
    handtrace("simulate", "-o", study, *small)
    assert cautions_in(handtrace("features", study).stderr) == []
    clip = sorted(study.rglob("*.mp4"))[-1]
    ffmpeg("-i", clip.rename(tmp_path / "was.mp4"), "-vf", "pad=400:300", "-crf", 10, clip)
    told = handtrace("features", study).stderr
    assert cautions_in(told) == ["differ in size"] and "400x300" in told


@pytest.mark.parametrize("hold_seconds, cautions", [(0, []), (1, ["stands still"])])
def test_a_long_standstill_within_the_movement_is_told(tmp_path, hold_seconds, cautions):
    places = [row[1:] for row in reach(200)][:60]
    x, y = places[-1]
    places += [[x, y]] * (100 * hold_seconds)
    places += [[x, y + row[1] - 50] for row in reach(150)][20:]
    told = features_of(tmp_path, [[i / 100, *place] for i, place in enumerate(places)]).stderr
    assert cautions_in(told) == cautions


def test_times_that_were_rounded_to_milliseconds_keep_their_rate(tmp_path):
    run_with(tmp_path, lambda p, *_: [[round(t, 3), x, y] for t, x, y in reach(99 * int(p), 240)])
    assert "at 240 Hz" in (tmp_path / "out" / "methods.txt").read_text()


@pytest.mark.parametrize("rate", [30, 1000, 2000])
def test_times_in_milliseconds_are_refused(tmp_path, rate):
    rows = [[1000 * t, x, y] for t, x, y in reach(100, rate)]
    assert "give 't' in seconds" in features_of(tmp_path, rows, expect=1).stderr
    check = handtrace("run", tmp_path / "samples.csv", "-o", tmp_path / "o", "--dry-run", expect=1)
    assert "give 't' in seconds" in check.stdout + check.stderr


def test_a_stimulus_on_another_clock_costs_its_trial(tmp_path):
    stimuli = {"1": 0.1, "2": -2, "3": 250, "4": -1.7e9}
    trials = [["participant", "trial", "stimulus_time"], *[["p", *row] for row in stimuli.items()]]
    samples = [["p", trial, *row] for trial in stimuli for row in reach(100)]
    study = write_study(tmp_path / "study", trials, [HEADER, *samples])
    result = handtrace("features", study)
    times = {row["trial"]: float(row["reactTime"]) for row in rows_of(result.stdout)}
    assert times == pytest.approx({"1": 0.12, "2": 2.22}, abs=0.015)
    assert result.stderr.count("its stimulus_time lies") == 2
    check = handtrace("run", study, "-o", tmp_path / "out", "--dry-run", expect=1)
    assert "its stimulus_time lies after" in check.stdout + check.stderr


@pytest.mark.parametrize("lost", [range(0, 4), range(38, 41), range(66, 70), range(76, 80)])
def test_dropouts_at_the_origin_equal_empty_cells(tmp_path, lost):
    def written_as(cell):
        rows = [
            [t, cell, cell] if i in lost else [t, x, y] for i, (t, x, y) in enumerate(reach(90))
        ]
        return features_of(tmp_path, rows).stdout

    assert written_as(0) == written_as("") and len(rows_of(written_as(0))) == 1


def test_a_spike_elsewhere_does_not_hide_a_dropout(tmp_path):
    def written_as(cell):
        rows = list(reach(90))
        rows[5][1] += 80
        rows[66:70] = [[t, cell, cell] for t, *_ in rows[66:70]]
        return features_of(tmp_path, rows).stdout

    assert written_as(0) == written_as("")


def test_people_under_another_name_are_not_one_person(tmp_path):
    """Each person has a level of their own, and the groups differ no more than people do."""
    levels = [3, 9, 1, 7, 4, 8, 2, 9]
    rows = [
        [person, "ab"[person < 4], level + trial / 100]
        for person, level in enumerate(levels)
        for trial in range(20)
    ]

    def effects(column):
        (tmp_path / "table.csv").write_text(as_csv([[column, "group", "rt"], *rows]))
        out = tmp_path / column
        told = handtrace("classify", tmp_path / "table.csv", "--factors", "group", "-o", out)
        assert "testing these columns: rt\n" in told.stderr
        return (out / "effects.csv").read_text()

    assert effects("Subject_ID") == effects("participant")


def test_a_hand_that_starts_at_the_origin_keeps_its_rest(tmp_path):
    (away,) = rows_of(features_of(tmp_path, reach(100)).stdout)
    (home,) = rows_of(features_of(tmp_path, [[t, x - 50, y - 80] for t, x, y in reach(100)]).stdout)
    for name in "reactTime", "maxVel":
        assert float(home[name]) == pytest.approx(float(away[name]))


def test_a_point_that_was_never_seen_is_called_missing(tmp_path):
    told = features_of(tmp_path, [[t, "", ""] for t, *_ in reach(100)], expect=1).stderr
    assert "missing in all its samples" in told
