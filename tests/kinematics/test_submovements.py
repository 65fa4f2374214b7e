"""The decomposition against planted pieces. bench/bench_submovements.py has the long versions."""

import numpy as np
import pandas as pd
import pytest
import reaches
from program import handtrace, shared
from reaches import chain, extended_features, sum_of_pieces, write_trials
from scipy.optimize import brentq
from studies import FAST, files_in, record

COUNT = "numOfCorrectiveSubmovements"


def printed(*arguments):
    return handtrace(*arguments).stdout


def decomposed(folder, trials, *options):
    out = folder / "out"
    study = write_trials(folder / "study", trials)
    handtrace("run", study, "-o", out, "--feature-set", "extended", *options)
    return pd.read_csv(out / "features.csv"), pd.read_csv(out / "submovements.csv")


def vectors(pieces, name, axes=2):
    return pieces[[f"{name}_{axis}" for axis in "xyz"[:axes]]].to_numpy(float)


@pytest.mark.parametrize("axes", [2, 3])
def test_planted_pieces_come_back(tmp_path, axes):
    random = np.random.default_rng(axes)
    made = [chain(random, count, axes, 0.05) for count in (1, 2, 2, 3, 4)]
    features, pieces = decomposed(tmp_path, [trial for trial, _ in made])
    assert list(features.numOfSubmovements) == [1, 2, 2, 3, 4]
    assert list(features[COUNT]) == [0, 1, 1, 2, 3]
    truth = np.vstack([planted for _, planted in made])
    assert pieces[["start_time", "duration"]].values == pytest.approx(truth[:, :2], abs=0.01)
    assert vectors(pieces, "shift", axes) == pytest.approx(truth[:, 2:], abs=2)
    assert list(pieces.role == "primary") == list(pieces.submovement == 1)
    assert pieces.shift_z.isna().all() == (axes == 2)


@pytest.mark.parametrize("shift", [[30, 0], [12, -20], [-25, 0]], ids=["short", "aside", "back"])
def test_phases_match_the_closed_form(tmp_path, shift):
    times, planted = np.arange(0, 1.1, 0.002), np.array([[0.2, 0.4, 400, 0], [0.56, 0.2, *shift]])
    features, pieces = decomposed(tmp_path, [(100 + times, sum_of_pieces(times, planted))])

    def speed(piece, seconds):
        phase = (seconds - piece[0]) / piece[1]
        return 30 * np.hypot(*piece[2:]) / piece[1] * (phase * (1 - phase)) ** 2

    lead = brentq(
        lambda seconds: speed(planted[0], seconds) - speed(planted[1], seconds), 0.56, 0.6
    )
    at_start, at_lead, at_end = sum_of_pieces(np.array([0.56, lead, 1]), planted)
    found = features.iloc[0]
    assert found.reactTime + found.primaryTime == pytest.approx(lead, abs=0.003)
    assert found.primaryTime + found.correctiveTime == pytest.approx(found.movementTime)
    assert found.correctiveLength == pytest.approx(np.hypot(*shift), rel=0.02)
    assert found.correctiveMaxVel == pytest.approx(speed(planted[1], 0.66), rel=0.02)
    # These are read off the smoothed path, which cuts the corner a little.
    assert found.primaryDistToEnd == pytest.approx(np.hypot(*(at_end - at_lead)), abs=1.5)
    assert found.primaryDist == pytest.approx(np.hypot(*(at_lead - [found.startX, 0])), abs=1.5)
    assert pieces.distance_to_end[1] == pytest.approx(np.hypot(*(at_end - at_start)), abs=2)
    assert list(pieces.peak_time) == pytest.approx([100.4, 100.66], abs=0.002)
    assert not pieces.filter(regex="skew|bow|twist").abs().gt(0).any(axis=None)


def test_a_skewed_and_bowed_piece_follows_the_documented_formula(tmp_path):
    times = np.arange(0, 1.2, 0.01)
    points = 400 * reaches.PATHS["hook"](reaches.beta_bell(2, 4)((times - 0.2) / 0.7), 0.15)
    features, pieces = decomposed(tmp_path, [(times, points)])
    (piece,) = pieces.itertuples()
    p = np.clip((times - piece.start_time) / piece.duration, 0, 1)
    for _ in range(2):
        p = p + p * (1 - p) * (piece.skew_start * (1 - p) - piece.skew_end * p)
    w = p * (1 + piece.skew_lean) / (1 + piece.skew_lean * (2 * p - 1))
    s = reaches.minimum_jerk(w, 0, 1)[:, None]
    aside = vectors(pieces, "bow") + (2 * s - 1) * vectors(pieces, "twist")
    miss = s * vectors(pieces, "shift") + 4 * s * (1 - s) * aside - points
    assert np.abs(miss).max() < 4
    moving = (times > 0.13) & (times < 0.93)
    error = np.sqrt(miss[moving].var(axis=0).sum())
    assert features.submovementFitError[0] == pytest.approx(error, rel=0.15)
    assert piece.peak_time == pytest.approx(0.2 + 0.7 / 3, abs=0.02)


def test_an_early_piece_is_no_correction(tmp_path):
    times, planted = np.arange(0, 1.4, 0.004), np.array([[0.2, 0.3, 0, 150], [0.5, 0.5, 400, 0]])
    features, pieces = decomposed(tmp_path, [(times, sum_of_pieces(times, planted))])
    assert list(pieces.role) == ["early", "primary"]
    assert not features[[COUNT, "correctiveTime", "primaryDistToEnd"]].any(axis=None)


def test_single_reaches_have_no_correction(tmp_path):
    random = np.random.default_rng(1)
    shapes = [(bell, path) for bell in reaches.BELLS for path in reaches.PATHS] * 2
    flaws = reaches.FLAWS * len(shapes)
    trials = [reaches.single_reach(random, *shape, flaw) for shape, flaw in zip(shapes, flaws)]
    assert list(extended_features(printed, write_trials(tmp_path, trials))[COUNT]) == [0] * 96


def test_each_simulated_trial_has_one_correction(tmp_path):
    handtrace("simulate", "-o", tmp_path, "--samples-only", "--trials", 10, "--seed", 5)
    assert list(extended_features(printed, tmp_path)[COUNT]) == [1] * 40


def test_neither_smoothing_nor_units_change_the_pieces(tmp_path):
    (times, points), planted = chain(np.random.default_rng(4), 2, 2, 0.1)
    for scale, window in [(1, 20), (1e-3, 80), (1e6, 200)]:
        _, pieces = decomposed(tmp_path, [(times, scale * points)], "--window", window)
        assert list(pieces.duration) == pytest.approx(planted[:, 1], abs=0.005)
        assert vectors(pieces, "shift") / scale == pytest.approx(planted[:, 2:], abs=1)


def test_spikes_and_short_gaps_make_no_pieces(tmp_path):
    (times, points), _ = chain(np.random.default_rng(5), 2, 2, 0.1)
    points[[130, 310]] += 60
    points[200:210] = np.nan
    kept = np.r_[:150, 160 : len(times)]
    features, _ = decomposed(tmp_path, [(times[kept], points[kept])])
    assert features.numOfSubmovements[0] == 2


def test_what_cannot_be_decomposed_is_empty_and_counted(tmp_path):
    random = np.random.default_rng(6)
    few = np.arange(5.0), np.outer([0, 1, 5, 9, 10], [1, 1])
    trials = [few, chain(random, 20, 2, 0.05)[0], chain(random, 2, 2, 0.05)[0]]
    trials.append((20 * trials[2][0], trials[2][1]))
    features, pieces = decomposed(tmp_path, trials, "--segment", "none")
    assert list(features[COUNT].isna()) == [True, True, False, True]
    assert features.straightness.notna().all() and set(pieces.trial) == {2}
    assert "Not counted here: 3 trials" in (tmp_path / "out" / "report.html").read_text()


def test_each_reach_of_a_long_recording_has_its_own_pieces(tmp_path):
    cycle = [(0, 0.4, 400), (0.36, 0.2, 30), (1.2, 0.5, -430)]
    planted = [[at + start, *rest, 0] for at in (0.5, 3, 5.5) for start, *rest in cycle]
    times = np.arange(0, 8, 0.01)
    recording = times, sum_of_pieces(times, np.array(planted))
    features, pieces = decomposed(tmp_path, [recording], "--split-trials")
    assert list(pieces.trial) == list(features.trial.repeat(2))
    assert list(pieces.start_time) == pytest.approx([0.5, 0.86, 3, 3.36, 5.5, 5.86], abs=0.01)


def test_the_files_are_claimed_and_the_same_on_any_threads(tmp_path):
    random = np.random.default_rng(7)
    trials, out = [chain(random, 1 + i % 3, 2, 0.3)[0] for i in range(6)], tmp_path / "out"
    decomposed(tmp_path, trials, "--threads", 1)
    alone = files_in(out)
    decomposed(tmp_path, trials, "--threads", 3)
    assert files_in(out) == alone and "submovements.csv" in record(out)["files"]
    section = alone["report.html"].decode().split('id="submovements"')[1].split("</section>")[0]
    assert section.count("<figure") == 4 and section.count(">2<small>33.3%") == 3
    handtrace("run", tmp_path / "study", "-o", out)
    assert "submovements.csv" not in files_in(out)
    assert 'id="submovements"' not in (out / "report.html").read_text()


def test_corrections_under_five_percent_are_found_in_video(tmp_path):
    plain = shared("rendered/plain")
    trials = pd.read_csv(plain / "trials.csv").query("parallax == -6 and participant < 'p04'")
    trials.assign(video=[plain / name for name in trials.video]).to_csv(
        tmp_path / "trials.csv", index=False
    )
    for name in trials.video:
        assert (
            reaches.correction_share(pd.read_csv((plain / name).with_suffix(".truth.csv"))) < 0.05
        )
    found = extended_features(lambda *words: handtrace(*words, **FAST).stdout, tmp_path)
    assert list(found[COUNT]) == [1, 1, 1]
