"""The extended features against NumPy, closed forms and published values, and their use."""

import numpy as np
import pandas as pd
import pytest
from program import handtrace
from reaches import extended_features, minimum_jerk, write_trials
from scipy.signal import find_peaks
from scipy.special import erf
from studies import record, study_rows, write_study

RAW = ["--filter", "none", "--segment", "none"]
FAST = ["--permutations", 0, "--trees", 5]
EXTENDED = ["--feature-set", "extended"]


def printed(*arguments):
    return handtrace(*arguments).stdout


def spectral_arc_length(t, v):
    even = np.linspace(t[0], t[-1], len(t))
    size = 16 * 2 ** int(np.ceil(np.log2(len(t))))
    spectrum = np.abs(np.fft.rfft(np.interp(even, t, v), size))
    spectrum = spectrum[np.fft.rfftfreq(size, even[1] - even[0]) <= 10] / spectrum.max()
    last = np.flatnonzero(spectrum >= 0.05)[-1]
    return -np.hypot(1 / last, np.diff(spectrum[: last + 1])).sum()


def expected_features(t, points, target):
    def rate(values):
        return np.gradient(values, t, axis=0)

    velocity, seconds = rate(points), t[-1] - t[0]
    v = np.linalg.norm(velocity, axis=1)
    length = np.linalg.norm(np.diff(points, axis=0), axis=1).sum()
    offsets, chord = points - points[0], np.linalg.norm(points[-1] - points[0])
    along = offsets @ offsets[-1] / chord
    height = np.linalg.norm(offsets - np.outer(along, offsets[-1] / chord), axis=1)
    jerk = np.trapz((rate(rate(velocity)) ** 2).sum(axis=1), t)
    miss, aim = points[-1] - target, target - points[0]
    padding = ((0, 0), (0, 3 - points.shape[1]))
    x, y, z = np.pad(points, padding, constant_values=np.nan).T
    return {
        "timeToPeakVel": t[v.argmax()] - t[0],
        "relTimeToPeakVel": (t[v.argmax()] - t[0]) / seconds,
        "timeToPeakAcc": t[rate(v).argmax()] - t[0],
        "timeToPeakDec": t[rate(v).argmin()] - t[0],
        "peakVelDistToEnd": np.linalg.norm(points[-1] - points[v.argmax()]),
        "velNumOfPeaks": len(find_peaks(v, prominence=0.05 * v.max())[0]),
        "straightness": chord / length,
        "areaUnderPath": abs(np.trapz(height, along)),
        "spectralArcLength": spectral_arc_length(t, v),
        "normJerk": np.sqrt(jerk / 2 * seconds**5 / length**2),
        "logDimensionlessJerk": -np.log(
            np.trapz(rate(rate(v)) ** 2, t) * seconds**3 / v.max() ** 2
        ),
        "endPointError": np.linalg.norm(miss),
        "endPointOvershoot": miss @ aim / np.linalg.norm(aim),
        "startZ": z[0],
        "endZ": z[-1],
        "zeroCrossingZ": z[np.abs(y).argmin()],
        "bendPointZ": z[x.argmin()],
        "peakVelZ": z[v.argmax()],
        "rangeZ": np.ptp(z),
        "maxDepthVel": np.abs(rate(z)).max(),
        "trajAngleZ": np.degrees(np.arccos((z[-1] - z[0]) / chord)),
    }


@pytest.mark.parametrize("axes", [2, 3])
def test_random_paths_match_numpy(tmp_path, axes):
    random = np.random.default_rng(axes)
    trials = [
        (3 + random.uniform(0.2, 1, n).cumsum() * step, random.normal(size=(n, axes)).cumsum(0))
        for n, step in [(5, 0.1), (16, 0.2), (17, 0.03), (64, 0.01), (150, 0.02), (700, 0.003)]
    ]
    targets = random.normal(size=(len(trials), 3))
    columns = dict(zip(["object_x", "object_y", "object_z"], targets.T))
    found = extended_features(printed, write_trials(tmp_path, trials, **columns), *RAW)
    expected = pd.DataFrame(
        expected_features(*trial, target[:axes]) for trial, target in zip(trials, targets)
    )
    pd.testing.assert_frame_equal(found[expected.columns], expected, check_dtype=False, rtol=1e-7)


def test_closed_forms_and_published_values(tmp_path):
    t, wide = np.linspace(0, 0.5, 2001), np.arange(-1, 1, 0.01)
    share = minimum_jerk(t, 0, 0.5)
    trials = [
        (t, np.outer(share, [30, 40])),
        (t, 10 * np.c_[np.cos(np.pi * share), np.sin(np.pi * share)]),
        (wide, np.outer(erf(np.sqrt(5) * wide), [1, 0])),
    ]
    found = extended_features(printed, write_trials(tmp_path, trials), *RAW)
    line, half_circle, gaussian = found.itertuples()
    assert line.normJerk == pytest.approx(np.sqrt(720 / 2), rel=0.01)
    assert line.logDimensionlessJerk == pytest.approx(-np.log(720 / 1.875**2), abs=0.02)
    assert line.timeToPeakAcc == pytest.approx(0.5 * (3 - np.sqrt(3)) / 6, abs=3e-4)
    assert (line.relTimeToPeakVel, line.peakVelDistToEnd) == pytest.approx((0.5, 25))
    assert half_circle.straightness == pytest.approx(2 / np.pi, rel=1e-5)
    assert half_circle.areaUnderPath == pytest.approx(50 * np.pi, rel=1e-5)
    # The example that comes with the reference code of SPARC: a speed of exp(-5 t²).
    assert gaussian.spectralArcLength == pytest.approx(-1.41403, abs=1e-4)
    assert found.endPointError.isna().all() and found.endPointOvershoot.isna().all()


def test_the_set_only_adds_columns_and_may_stand_in_study_ini(tmp_path):
    study = write_study(tmp_path, *study_rows())
    plain = printed("features", study).splitlines()
    (study / "study.ini").write_text("feature-set = extended\n")
    extended = printed("features", study).splitlines()
    assert all(long.startswith(short + ",") for short, long in zip(plain, extended, strict=True))
    assert printed("features", study, "--feature-set", "thesis").splitlines() == plain


def learned_from(*arguments, out):
    handtrace(*arguments, "--label", "target", "-o", out, *FAST)
    return record(out)["classification"]["features"]


def study_with(folder, column, values):
    trials, samples = study_rows(2, 4)
    cells = [column] + [values[row[2] == "far"] for row in trials[1:]]
    return write_study(folder, [row + [cell] for row, cell in zip(trials, cells)], samples)


def test_no_model_learns_from_the_target_unless_asked(tmp_path):
    study, out = study_with(tmp_path / "study", "object_x", [150, 250]), tmp_path / "out"
    taken = learned_from("run", study, *EXTENDED, out=out)
    assert "straightness" in taken and not {"endPointError", "object_x", "endZ"} & set(taken)
    assert "over the path" in (out / "report.html").read_text()
    table = out / "features.csv"
    assert pd.read_csv(table).endPointError.between(1, 7).all()
    assert learned_from("classify", table, out=tmp_path / "again") == taken
    named = learned_from("run", study, *EXTENDED, "--features", "endpointerror", out=out)
    assert named == ["endPointError"]


def test_a_users_column_with_an_extended_name_stays_the_users(tmp_path):
    study, out = study_with(tmp_path / "study", "straightness", [0, 1]), tmp_path / "out"
    assert len(learned_from("run", study, out=out)) == 40
    assert len(learned_from("classify", out / "features.csv", out=tmp_path / "again")) == 40
    assert learned_from("run", study, "--features", "straightness", out=out) == ["straightness"]
    assert "over the path" not in (out / "report.html").read_text()
    assert "rename it" in handtrace("features", study, *EXTENDED, expect=1).stderr


def test_a_target_in_words_is_a_label_until_it_is_needed(tmp_path):
    study = study_with(tmp_path, "object_x", ["left", "right"])
    assert "left" in printed("features", study)
    message = handtrace("features", study, *EXTENDED, expect=1).stderr
    assert "line 2" in message and "object_x" in message
