"""--window auto, and the report's account of what smoothing costs, on simulated studies."""

import re

import numpy as np
import pandas as pd
import pytest
from bench_window import simulate, speed_error
from program import PROGRAM, handtrace
from studies import files_in, record, study_rows, write_study


def save(folder, study):
    study.drop(columns="truth").to_csv(folder / "in.csv", index=False, float_format="%.9g")
    return folder / "in.csv"


@pytest.mark.parametrize(
    "name, rate, noise, kind",
    [
        ("lowess", 60, 2, "white"),
        ("lowess", 500, 0.05, "white"),
        ("savgol", 240, 1, "blurred"),
        ("butterworth", 240, 1.5, "drifting"),
        ("kalman", 100, 0, "whole pixels"),
    ],
)
def test_the_chosen_window_is_near_the_best(tmp_path, name, rate, noise, kind):
    study = simulate(rate, noise, kind, trials=5, seed=7)
    file = save(tmp_path, study)
    error, window = speed_error(file, study.truth, name, "auto", PROGRAM)
    for other in [window / 2, window * 2]:
        assert error < speed_error(file, study.truth, name, other, PROGRAM)[0]


def test_a_study_of_videos_gives_the_same_results_as_with_its_window_spelt_out(tmp_path):
    study, auto, given = (tmp_path / name for name in ["study", "auto", "given"])
    design = ["--participants", 1, "--trials", 2, "--levels", 2, "--width", 320, "--height", 240]
    handtrace("simulate", "-o", study, *design, "--fps", 100)
    handtrace("run", study, "-o", auto, "--window", "auto")
    window = record(auto)["settings"]["window"]
    assert record(auto)["window_was_chosen"] and record(auto)["counts"]["used"] == 2
    assert f"window of {window} ms was chosen" in (auto / "report.html").read_text()
    handtrace("run", study, "-o", given, "--window", window)
    assert files_in(auto / "tracks") == files_in(given / "tracks")
    assert (auto / "features.csv").read_text() == (given / "features.csv").read_text()


def test_where_nothing_moves_the_default_stays(tmp_path):
    file = save(tmp_path, simulate(100, 0, "white", trials=2).assign(x=3, y=4))
    assert "keeps 80 ms" in handtrace("smooth", file, "--window", "auto").stderr


def test_the_command_line_overrules_the_smoothing_of_study_ini(tmp_path):
    write_study(tmp_path, *study_rows())
    plain = handtrace("features", tmp_path).stdout
    (tmp_path / "study.ini").write_text("[handtrace]\nfilter=butterworth\ncutoff=6\norder=4\n")
    assert handtrace("features", tmp_path).stdout != plain
    assert handtrace("features", tmp_path, "--filter", "lowess").stdout == plain
    assert "chose" in handtrace("features", tmp_path, "--window", "auto").stderr


@pytest.mark.parametrize(
    "options, is_large",
    [
        ([], False),
        (["--filter", "butterworth", "--cutoff", 1.5], True),
        (["--window-fraction", 0.5, "--smooth-speed"], True),
    ],
)
def test_the_stated_loss_of_peak_speed_is_the_true_one(tmp_path, options, is_large):
    study, out = simulate(200, 0.05, "white", trials=9), tmp_path / "out"
    said = handtrace("run", save(tmp_path, study), "-o", out, *options).stdout
    kept = pd.read_csv(out / "features.csv").maxVel / study.groupby("trial").truth.max()
    stated = re.search(r"typical movement loses ([\d.]+)%", (out / "report.html").read_text())
    assert float(stated[1]) == pytest.approx(100 * (1 - np.median(kept)), rel=0.15)
    assert ("Smoothing lowers peak speed" in said) == is_large


def stated_losses(tmp_path, positions, window):
    time = np.arange(positions.shape[1]) / 500
    trials = [
        pd.DataFrame({"trial": trial, "t": time, "x": x, "y": 0, "truth": 0})
        for trial, x in enumerate(positions)
    ]
    file, out = save(tmp_path, pd.concat(trials)), tmp_path / "out"
    said = handtrace("run", file, "-o", out, "--window", window).stdout
    losses = re.findall(r"([\d.]+)% (?:below|above)", (out / "methods.txt").read_text())
    return [float(loss) for loss in losses], pd.read_csv(out / "features.csv").maxVel, said


def minimum_jerk(start, seconds):
    share = np.clip((np.arange(800) / 500 - start) / seconds, 0, 1)
    return share**3 * (10 - 15 * share + 6 * share**2)


@pytest.mark.parametrize("window", [80, 200])
def test_the_loss_of_a_brief_peak_on_a_wide_reach_is_stated(tmp_path, window):
    x = 300 * minimum_jerk(0.3, 0.8) + 25 * minimum_jerk(0.6, 0.12)
    losses, peaks, said = stated_losses(tmp_path, np.tile(x, (6, 1)), window)
    truth = 100 * (1 - peaks.median() / (500 * np.gradient(x).max()))
    assert losses == pytest.approx([truth], rel=0.15)
    assert ("Smoothing lowers peak speed" in said) == (truth > 10)


@pytest.mark.parametrize("noise, held_samples", [(1.5, 1), (0, 8)])
def test_noise_raises_no_caution(tmp_path, noise, held_samples):
    x = np.repeat(300 * minimum_jerk(0.4, 0.6)[::held_samples], held_samples)
    positions = x + np.random.default_rng(1).normal(0, noise, (20, 800))
    losses, _, said = stated_losses(tmp_path, positions, 80)
    assert losses[0] > 10 and "Smoothing lowers" not in said
