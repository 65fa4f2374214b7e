"""The 40 features against NumPy and SciPy, and segmentation on real recordings."""

import numpy as np
import pandas as pd
import pytest
from program import ROOT, handtrace, shared
from scipy.signal import find_peaks


def degrees_between(a, b):
    if not a.any() or not b.any():
        return np.nan
    a, b = a / np.linalg.norm(a), b / np.linalg.norm(b)
    return np.degrees(2 * np.arctan2(np.linalg.norm(a - b), np.linalg.norm(a + b)))


def expected_features(t, points):
    v = np.linalg.norm(np.gradient(points, t, axis=0), axis=1)
    a = np.gradient(v, t)
    x, y = points.T[:2]
    half, crossing, bend, peak = len(t) // 2, np.abs(y).argmin(), x.argmin(), v.argmax()
    offsets, chord = points - points[0], points[-1] - points[0]
    direction = chord / (np.linalg.norm(chord) or np.nan)
    off_chord = np.linalg.norm(offsets - np.outer(offsets @ direction, direction), axis=1)
    return {
        "startX": x[0],
        "endX": x[-1],
        "startY": y[0],
        "endY": y[-1],
        "meanVel": v.mean(),
        "medianVel": np.median(v),
        "meanAcc": a.mean(),
        "medianAcc": np.median(a),
        "trajLength": np.linalg.norm(np.diff(points, axis=0), axis=1).sum(),
        "trajDist": np.linalg.norm(chord),
        "zeroCrossingX": x[crossing],
        "zeroCrossingY": y[crossing],
        "bendPointX": x[bend],
        "bendPointY": y[bend],
        "angleOfTraj": degrees_between(points[0], points[-1]),
        "trajAngle": degrees_between(np.eye(len(chord))[0], chord),
        "maxDist": off_chord.max(),
        "meanDev": off_chord.mean(),
        "minVel": v.min(),
        "maxVel": v.max(),
        "minAcc": a.min(),
        "maxAcc": a.max(),
        "bpVel": v[bend],
        "peakVelX": x[peak],
        "peakVelY": y[peak],
        "maxAcc1stHalf": a[:half].max(),
        "maxAcc2ndHalf": a[half:].max(),
        "peakVelX1stHalf": v[:half].max(),
        "peakVelX2ndHalf": v[half:].max(),
        "meanAcc1stHalf": a[:half].mean(),
        "meanAcc2ndHalf": a[half:].mean(),
        "medianAcc1stHalf": np.median(a[:half]),
        "medianAcc2ndHalf": np.median(a[half:]),
        "numOfPoints": len(t),
        "accStd": a.std(),
        "acc25": np.percentile(a, 25),
        "acc75": np.percentile(a, 75),
        "accNumOfPeaks": len(find_peaks(a, prominence=0.05 * np.ptp(a))[0]),
        "reactTime": t[0] + 0.25,
        "movementTime": t[-1] - t[0],
    }


def features_of(study, folder, *options):
    handtrace("features", study, "-o", folder / "features.csv", *options)
    return pd.read_csv(folder / "features.csv")


def measure(folder, trials, *options):
    """`trials` are pairs of times and points. Each stimulus is at -0.25 s."""
    keys = [{"participant": "p", "trial": number} for number in range(len(trials))]
    pd.DataFrame(keys).assign(stimulus_time=-0.25).to_csv(folder / "trials.csv", index=False)
    pd.concat(
        pd.DataFrame({**key, "t": t, **dict(zip("xyz", points.T))})
        for key, (t, points) in zip(keys, trials)
    ).to_csv(folder / "samples.csv", index=False)
    table = features_of(folder, folder, *options)
    assert len(table) == len(trials)
    return table


def check_against_numpy(folder, trials):
    table = measure(folder, trials, "--filter", "none", "--segment", "none")
    expected = pd.DataFrame(expected_features(*trial) for trial in trials)
    assert [name for name in table if name in expected] == list(expected)
    for name in expected:
        np.testing.assert_allclose(table[name], expected[name], rtol=1e-8, atol=1e-6, err_msg=name)
    return table


@pytest.mark.parametrize("axes", [2, 3])
def test_features_agree_with_numpy(tmp_path, axes):
    random = np.random.default_rng(axes)
    trials = []
    for count in [2, 3, 4, 5, 50, 51, 333, 1000]:
        t = np.cumsum(random.uniform(0.001, 0.009, count))
        path = 80 * np.sin(np.outer(t, random.uniform(2, 20, axes)) + random.uniform(0, 6, axes))
        trials.append((t, path + random.normal(0, 0.01, path.shape)))
    check_against_numpy(tmp_path, trials)


def test_ties_and_flat_peaks_in_whole_pixels(tmp_path):
    random = np.random.default_rng(1)
    paths = [np.cumsum(random.integers(-1, 2, (60, 2)) * [1, 0], axis=0) + 3 for _ in range(20)]
    check_against_numpy(tmp_path, [(np.arange(60) / 64, path) for path in paths])


def test_undefined_values_are_empty_cells(tmp_path):
    loop = np.array([[1, 0], [2, 0], [2, 3], [1, 0]])
    paths = [loop, np.array([[0, 0], [1, 1], [4, 2], [9, 3]]), np.ones((4, 2))]
    table = check_against_numpy(tmp_path, [(np.arange(4) / 64, path) for path in paths])
    assert list(table.maxDist.isna()) == [True, False, True]
    assert list(table.angleOfTraj.isna()) == [False, True, False]
    cells = pd.read_csv(tmp_path / "features.csv", dtype=str, keep_default_na=False)
    assert cells.maxDist[0] == ""


@pytest.mark.parametrize("name", ["none", "lowess", "loess"])
def test_repeated_times_keep_the_true_speed(tmp_path, name):
    t = np.repeat(np.arange(40) / 100, [3, 1, 1, 2] * 10)
    points = np.outer(t, [300, 400]) + 7
    table = measure(tmp_path, [(t, points)], "--filter", name, "--segment", "none")
    np.testing.assert_allclose(table[["minVel", "maxVel"]], 500)
    np.testing.assert_allclose(table[["minAcc", "maxAcc"]], 0, atol=1e-6)


def test_every_feature_is_documented():
    page = (ROOT / "docs" / "features.md").read_text()
    names = expected_features(np.arange(3.0), np.eye(3))
    assert len(names) == 40 and all(f"`{name}`" in page for name in names)


@pytest.mark.parametrize("noise, median_error", [(0, 0.015), (0.05, 0.02), (0.5, 0.04)])
def test_rendered_reaches_end_with_their_corrections(tmp_path, noise, median_error):
    random = np.random.default_rng(1)
    truths = [pd.read_csv(file) for file in sorted(shared("rendered").glob("*/*.truth.csv"))]
    trials = [
        (truth.t, truth[["x", "y"]].to_numpy() + random.normal(0, noise, (len(truth), 2)))
        for truth in truths
    ]
    table = measure(tmp_path, trials)
    moving = [truth.t[truth.x.diff().abs() + truth.y.diff().abs() > 0] for truth in truths]
    onsets = table.reactTime - 0.25
    assert (onsets - [times.min() for times in moving]).between(0.01, 0.045).all()
    errors = np.abs(onsets + table.movementTime - [times.max() for times in moving])
    assert errors.median() < median_error and errors.max() < 4 * median_error


def test_reaction_times_match_the_authors(tmp_path):
    table = features_of(shared("studies/optotrak-pointing"), tmp_path)
    assert table.reactTime.count() == 248
    assert (table.reactTime - table.ref_rt).abs().median() < 0.008


def test_grasps_end_at_the_object_not_back_at_the_start(tmp_path):
    table = features_of(shared("studies/optotrak-grasps"), tmp_path)
    assert table.trajDist.count() == 45
    assert (table.trajDist > 0.3).all()
    # Most trials start with a stale sample; in just one the hand is already moving.
    assert (table.reactTime < 0.05).sum() <= 1


def test_mouse_movements_end_at_the_click(tmp_path):
    study = shared("studies/mouse-choices")
    clicks = pd.read_csv(study / "samples.csv.gz").groupby(["participant", "trial"]).last()
    table = features_of(study, tmp_path).join(clicks, on=["participant", "trial"])
    assert table.endX.count() == 1140
    assert np.hypot(table.endX - table.x, table.endY - table.y).max() < 30


@pytest.mark.parametrize("camera", [0, 1])
def test_a_looping_path_at_30_fps_gives_features(tmp_path, camera):
    labels = pd.read_csv(shared(f"footage/desk-pointing/cam{camera}_index_tip.csv"))
    table = measure(tmp_path, [(labels.frame / 30, labels[["x", "y"]].to_numpy())])
    assert table.trajLength[0] > 400 and table.notna().all(axis=None)
