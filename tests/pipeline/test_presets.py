"""A preset is the options that its page lists, beneath all that the user gives."""

import re

import pytest
from program import ROOT, handtrace
from studies import record, study_rows, table, write_study

SMALL = ["--mlp-layers", 4, "--mlp-epochs", 3, "--permutations", 0]


def documented_options():
    rows = re.findall(r"^\| `(--.+?)` \|", (ROOT / "docs" / "papers.md").read_text(), re.MULTILINE)
    return " ".join(rows).split()


@pytest.fixture
def study(tmp_path):
    return write_study(tmp_path / "study", *study_rows(participants=3, repeats=6))


def test_the_thesis_preset_is_what_its_page_lists(study, tmp_path):
    named, listed = tmp_path / "named", tmp_path / "listed"
    common = [study, "--label", "target", "--models", "forest"]
    handtrace("run", "--preset", "thesis", *common, "-o", named, "--permutations", 0)
    handtrace("run", *documented_options(), *common, "-o", listed, "--permutations", 0)
    assert record(named)["settings"] == {**record(listed)["settings"], "preset": "thesis"}
    for name in ("features.csv", "scores.csv"):
        assert (named / name).read_text() == (listed / name).read_text()


def test_classify_takes_the_preset_and_shows_both_scores(study, tmp_path):
    handtrace("features", study, "-o", tmp_path / "in.csv")
    arguments = ["-o", tmp_path, "--label", "target", *SMALL, "--preset", "thesis"]
    printed = handtrace("classify", tmp_path / "in.csv", *arguments).stdout
    scores = table(tmp_path / "scores.csv")
    assert [row["model"] for row in scores] == ["svm-sigmoid", "forest", "mlp"] * 6
    assert {row["split_trials"] for row in scores} == {"4"} and "one random split" in printed
    assert record(tmp_path)["settings"]["mlp-layers"] == "4"


def test_given_options_override_it_wherever_they_stand(study):
    def features(ini, *options):
        (study / "study.ini").write_text(ini)
        return handtrace("features", study, *options).stdout

    thesis, usual = features("", "--preset", "thesis"), features("")
    timed = features("", "--smooth-speed", "--keep-spikes", "--window", 90)
    assert len({thesis, usual, timed}) == 3
    assert features("preset = thesis") == thesis
    assert features("preset = thesis", "--preset", "none") == usual
    assert features("", "--window", 90, "--preset", "thesis") == timed
    assert features("window = 90", "--preset", "thesis") == timed
    assert features("window = 90\npreset = thesis") == timed
    assert features("preset = thesis", "--window", 90) == timed


def test_smooth_takes_the_preset(study):
    def smoothed(*options):
        return handtrace("smooth", study / "samples.csv", *options).stdout

    recipe = ["--window-fraction", 0.5, "--smooth-speed", "--keep-spikes"]
    assert smoothed("--preset", "thesis") == smoothed(*recipe) != smoothed()
    other = ["--filter", "butterworth", "--cutoff", 10]
    assert smoothed("--preset", "thesis", *other) == smoothed(*recipe[2:], *other)


def test_a_grasp_preset_in_the_study_does_not_reach_a_run(study, tmp_path):
    def settings(name, ini):
        (study / "study.ini").write_text(f"target = size\n{ini}")
        options = ["--label", "target", "--models", "knn", "--permutations", 0]
        handtrace("run", study, "-o", tmp_path / name, *options)
        return record(tmp_path / name)["settings"]

    assert settings("with", "preset = zeng") == settings("without", "")


@pytest.mark.parametrize("line", ["run --preset zeng", "grasp train --target time --preset thesis"])
def test_another_commands_preset_is_refused(study, tmp_path, line):
    refusal = handtrace(*line.split(), study, "-o", tmp_path / "out", expect=2).stderr
    assert "the grasp commands" in refusal and not (tmp_path / "out").exists()
