"""The files, the planted effect and the care for the output folder."""

import numpy as np
import pytest
from program import handtrace
from scipy import stats

TINY = ["--participants=2", "--trials=2", "--width=162", "--height=122", "--fps=20"]


def table(path):
    return np.genfromtxt(path, delimiter=",", names=True, dtype=None, encoding="utf-8")


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def simulate(folder, *options):
    handtrace("simulate", "-o", folder, *options)
    return contents(folder)


def test_a_study_has_its_files_and_no_planted_columns(tmp_path):
    files = simulate(tmp_path, *TINY)
    assert b"\n[handtrace]\nsimulated = true\n" in files["study.ini"]
    header = b"video,participant,trial,parallax,point_x,point_y,stimulus_time\n"
    assert files["trials.csv"].startswith(header)
    assert len(files) == 3 + 2 * 4
    for trial in table(tmp_path / "trials.csv"):
        truth = table(tmp_path / trial["video"].replace(".mp4", ".truth.csv"))
        assert truth.dtype.names == ("frame", "t", "x", "y", "visible")
        assert (truth["x"][0], truth["y"][0]) == (trial["point_x"], trial["point_y"])
        assert truth["t"] == pytest.approx(np.arange(len(truth)) / 20)
        assert truth["visible"].all()


def test_the_bytes_follow_the_seed_and_not_the_threads(tmp_path):
    options = [*TINY, "--hazards=all", "--colour"]
    first = simulate(tmp_path / "a", *options, "--threads=1")
    assert simulate(tmp_path / "b", *options, "--threads=3") == first
    other = simulate(tmp_path / "c", *options, "--seed=2")
    assert all(other[name] != first[name] for name in first)
    recorded = first["study.ini"].decode().splitlines()[0].split()[3:]
    assert simulate(tmp_path / "d", *recorded) == first


@pytest.mark.parametrize("form", [[], ["--samples-only"]])
@pytest.mark.parametrize("effect", [0, 1])
def test_other_parallax_changes_the_recordings_only_with_an_effect(tmp_path, form, effect):
    two, five = (
        simulate(tmp_path / str(levels), *TINY, *form, "--effect", effect, "--levels", levels)
        for levels in (2, 5)
    )
    changed = {name for name in two if two[name] != five[name]}
    assert "trials.csv" in changed
    assert (changed == {"trials.csv", "planted.csv", "study.ini"}) == (effect == 0)


@pytest.mark.parametrize("effect", [0, 0.5, 1])
def test_the_effect_has_the_stated_size(tmp_path, effect):
    options = ["--participants=20", "--trials=40", "--fps=10", "--effect", effect]
    simulate(tmp_path, "--samples-only", *options)
    planted = table(tmp_path / "planted.csv")
    sign = np.sign(planted["parallax"])
    assert not sign.reshape(20, 40).sum(axis=1).any()
    assert abs(np.corrcoef(sign, planted["trial"])[0, 1]) < 0.12

    def contrast(values):
        return 2 * np.mean(sign * values)

    size = np.hypot(planted["correction_x"], planted["correction_y"])
    assert contrast(planted["reaction_time"]) == pytest.approx(0.135 * effect, abs=0.004)
    assert contrast(planted["correction_duration"]) == pytest.approx(0.075 * effect, abs=0.003)
    assert contrast(size) == pytest.approx(45 * effect, abs=0.8)
    assert contrast(planted["primary_duration"]) == pytest.approx(0, abs=0.005)
    assert stats.f_oneway(*planted["primary_duration"].reshape(20, 40)).pvalue < 1e-9


def test_samples_are_the_planted_submovements_plus_jitter(tmp_path):
    simulate(tmp_path, "--samples-only", "--jitter=0.1")
    samples = table(tmp_path / "samples.csv")
    residuals = []
    for row in table(tmp_path / "planted.csv"):
        own = samples[samples[["participant", "trial"]] == row[["participant", "trial"]]]
        start, bow, correction, target = (
            row[f"{name}_x"] + 1j * row[f"{name}_y"]
            for name in ("start", "bow", "correction", "target")
        )
        # The minimum-jerk profile is the distribution function of Beta(3, 3).
        main = stats.beta.cdf(own["t"], 3, 3, row["onset_time"], row["primary_duration"])
        fix = stats.beta.cdf(own["t"], 3, 3, row["correction_time"], row["correction_duration"])
        path = start + main * (target - correction - start) + 4 * main * (1 - main) * bow
        residuals.extend(own["x"] + 1j * own["y"] - path - fix * correction)
        assert own["t"][-1] > row["offset_time"] + 0.09
    assert abs(np.mean(residuals)) < 0.005
    assert np.std(residuals) == pytest.approx(0.1 * np.sqrt(2), rel=0.03)


def test_hidden_samples_are_empty(tmp_path):
    files = simulate(tmp_path, *TINY, "--fps=200", "--samples-only", "--hazards=occluder")
    assert 0 < files["samples.csv"].count(b",,\n") < files["samples.csv"].count(b"\n") / 4


def test_running_again_leaves_nothing_stale(tmp_path):
    for options in (["--trials=3"], ["--samples-only"], ["--trials=1"]):
        fresh = simulate(tmp_path / options[0], *TINY, *options)
        assert simulate(tmp_path / "again", *TINY, *options) == fresh


@pytest.mark.parametrize(
    "name, text",
    [
        ("notes.txt", "mine"),
        ("trials.csv.backup", "mine"),
        ("study.ini", "[handtrace]\nsimulated = false\n"),
        ("study.ini", "[handtrace]\nwindow = 50\n"),
    ],
)
def test_a_folder_with_anything_else_is_left_alone(tmp_path, name, text):
    simulate(tmp_path, *TINY, "--samples-only")
    (tmp_path / name).write_text(text)
    before = contents(tmp_path)
    assert "new or empty folder" in handtrace("simulate", "-o", tmp_path, expect=1).stderr
    assert contents(tmp_path) == before


@pytest.mark.parametrize(
    "options, words",
    [
        (["--hazards=clutter,fog"], "second-hand, shake; not 'fog'"),
        (["--width=321"], "must be even"),
        (["--effect=-1"], "from 0 to 3"),
        (["--participants=10000", "--trials=10000"], "lower participants"),
    ],
)
def test_wrong_usage_writes_nothing(tmp_path, options, words):
    assert words in handtrace("simulate", "-o", tmp_path / "study", *options, expect=2).stderr
    assert not list(tmp_path.iterdir())


def test_the_default_study_shows_its_effect_clearly(tmp_path):
    simulate(tmp_path / "study", "--samples-only")
    options = ["--label=parallax", "--permutations=0"]
    handtrace("run", tmp_path / "study", "-o", tmp_path / "out", *options)
    assert table(tmp_path / "out" / "scores.csv")["balanced_accuracy"].min() >= 0.9
