"""Savitzky-Golay, Butterworth, Kalman and FIR against SciPy and NumPy, and on untidy clocks."""

import numpy as np
import pandas as pd
import pytest
from program import handtrace
from scipy import signal

FILTERS = ["savgol", "butterworth", "kalman", "fir"]
RATE = 250


def wander(count, axes="xy"):
    random = np.random.default_rng(count)
    table = pd.DataFrame({"t": np.arange(count) / RATE})
    for number, axis in enumerate(axes):
        table[axis] = 500 + 300 * np.sin((4 + number) * table.t) + random.normal(size=count)
    return table


def reach(times):
    """300 units from 0.4 s to 0.9 s, with the true speed."""
    p = np.clip((times - 0.4) / 0.5, 0, 1)
    table = pd.DataFrame({"t": times, "x": 300 * p**3 * (10 - 15 * p + 6 * p**2), "y": 7.0})
    return table, 600 * 30 * p**2 * (1 - p) ** 2


def smooth(folder, table, *options):
    table.to_csv(folder / "in.csv", index=False)
    handtrace("smooth", folder / "in.csv", "-o", folder / "out.csv", "--keep-spikes", *options)
    return pd.read_csv(folder / "out.csv", float_precision="round_trip")


def reflected(values, margin):
    """Without its chord, a series that is reflected through both ends repeats."""
    steps = np.arange(-margin, len(values) + margin)
    chord = values[0] + (values[-1] - values[0]) * steps / (len(values) - 1)
    rest = values - chord[margin:-margin]
    period = np.concatenate([rest[:-1], -rest[:0:-1]])
    return chord + period[steps % len(period)]


@pytest.mark.parametrize(
    "count, window, order, size",
    [
        (300, 80, 2, 21),
        (300, 100, 3, 25),
        (300, 400, 5, 101),
        (300, 60, 8, 15),
        (300, 1, 4, 5),
        (12, 80, 2, 12),
    ],
)
def test_savgol_agrees_with_scipy(tmp_path, count, window, order, size):
    table = wander(count)
    result = smooth(tmp_path, table, "--filter", "savgol", "--window", window, "--order", order)
    for column, derivative in [("x", 0), ("vx", 1)]:
        expected = signal.savgol_filter(table.x, size, order, derivative, 1 / RATE)
        np.testing.assert_allclose(result[column], expected, atol=1e-4)


@pytest.mark.parametrize(
    "count, cutoff, order", [(400, 10, 2), (400, 6, 5), (400, 110, 4), (400, 20, 1), (9, 10, 2)]
)
def test_butterworth_agrees_with_scipy(tmp_path, count, cutoff, order):
    table = wander(count, "xyz")
    result = smooth(tmp_path, table, "--filter=butterworth", "--cutoff", cutoff, "--order", order)
    sections = signal.butter(order, cutoff, fs=RATE, output="sos")
    for axis in "xyz":
        padded = reflected(table[axis].to_numpy(), 2000)
        expected = signal.sosfiltfilt(sections, padded)[2000:-2000]
        np.testing.assert_allclose(result[axis], expected, atol=1e-4)
        np.testing.assert_allclose(result["v" + axis], np.gradient(expected, table.t), atol=1e-2)


@pytest.mark.parametrize("count, options, taps", [(300, [], 51), (10, ["--order", 30], 31)])
def test_fir_agrees_with_scipy_with_and_without_its_delay(tmp_path, count, options, taps):
    table, weights = wander(count), signal.firwin(taps, 10, fs=RATE)
    x = table.x.to_numpy()
    aligned = smooth(tmp_path, table, "--filter", "fir", *options)
    np.testing.assert_allclose(aligned.x, np.convolve(reflected(x, taps // 2), weights, "valid"))
    late = smooth(tmp_path, table, "--filter", "fir", "--keep-delay", *options)
    np.testing.assert_allclose(late.x, x[0] + signal.lfilter(weights, 1, x - x[0]))
    np.testing.assert_allclose(late.vx[1:], np.diff(late.x) * RATE, atol=1e-6)


def rauch_tung_striebel(times, values, cutoff):
    radians = 2 * np.pi * cutoff
    noise = 1 / (radians * np.diff(times).mean())
    state, spread, kept = np.array([values[0], 0, 0]), noise * np.diag([1e8, 1e8, 1e6]), []
    for h, value in zip(radians * np.diff(times, prepend=times[0]), values):
        move = np.array([[1, h, h * h / 2], [0, 1, h], [0, 0, 1]])
        jerk = [[h**5 / 20, h**4 / 8, h**3 / 6], [h**4 / 8, h**3 / 3, h * h / 2]]
        prior, prior_spread = move @ state, move @ spread @ move.T
        prior_spread += np.array([*jerk, [h**3 / 6, h * h / 2, h]])
        back = np.linalg.solve(prior_spread, move @ spread).T
        gain = prior_spread[0] / (prior_spread[0, 0] + noise)
        state = prior + gain * (value - prior[0])
        spread = prior_spread - np.outer(gain, prior_spread[0])
        kept.append((state, prior, back))
    smoothed = [state]
    for (filtered, _, _), (_, prior, back) in zip(kept[-2::-1], kept[:0:-1]):
        smoothed.append(filtered + back @ (smoothed[-1] - prior))
    return np.array(smoothed[::-1]) * [1, radians, radians**2]


def test_kalman_agrees_with_the_textbook_on_uneven_and_repeated_times(tmp_path):
    steps = np.random.default_rng(0).uniform(0.003, 0.005, 300)
    steps[5::9] = 0
    table = wander(300).assign(t=np.cumsum(steps))
    result = smooth(tmp_path, table, "--filter", "kalman", "--cutoff", 8)
    expected = rauch_tung_striebel(table.t.to_numpy(), table.y.to_numpy(), 8)
    np.testing.assert_allclose(result.y, expected[:, 0], atol=1e-4)
    np.testing.assert_allclose(result.vy, expected[:, 1], atol=1e-2)


@pytest.mark.parametrize("name", ["butterworth", "kalman", "fir"])
def test_half_the_amplitude_is_left_at_the_cutoff(tmp_path, name):
    times = np.arange(1000) / RATE
    table = pd.DataFrame({"t": times, "x": np.cos(2 * np.pi * 12.5 * times), "y": 0})
    result = smooth(tmp_path, table, "--filter", name, "--cutoff", 12.5)
    np.testing.assert_allclose(result.x[300:700], table.x[300:700] / 2, atol=0.01)


@pytest.mark.parametrize("name", FILTERS)
def test_speed_is_right_on_untidy_clocks_and_in_short_stretches(tmp_path, name):
    random, even = np.random.default_rng(1), np.arange(330) / RATE
    clocks = {
        "jittered": even + random.uniform(-0.0015, 0.0015, 330),
        "repeated": np.sort(np.concatenate([even, even[::7]])),
        "dropped": even[random.random(330) > 0.15],
        "slowing": np.concatenate([even[:160], even[160] + 1.6 * even[:100]]),
    }
    tables, speeds = zip(*(reach(times) for times in clocks.values()))
    tables = [table.assign(trial=clock) for table, clock in zip(tables, clocks)]
    for count in range(2, 7):
        times = even[:count] * (1 + 10 * even[:count])
        tables.append(pd.DataFrame({"t": times, "x": 90 * times, "y": 7.0, "trial": f"n{count}"}))
    result = smooth(tmp_path, pd.concat(tables), "--filter", name, "--window", 50)
    for clock, speed in zip(clocks, speeds):
        assert np.abs(result.speed[result.trial == clock] - speed).max() < 0.015 * speed.max()
    np.testing.assert_allclose(result.vx[~result.trial.isin(clocks)], 90, rtol=1e-3)


def test_the_delay_of_fir_stays_out_of_reaction_times_unless_asked_for(tmp_path):
    reach(np.arange(400) / RATE)[0].to_csv(tmp_path / "in.csv", index=False)

    def run(*options):
        said = handtrace("run", tmp_path / "in.csv", "-o", tmp_path / "out", *options).stdout
        return pd.read_json(tmp_path / "out/run.json", typ="series").trials[0]["onset_time"], said

    onset, _ = run("--filter", "none")
    assert run("--filter", "fir")[0] == pytest.approx(onset, abs=0.009)
    late, said = run("--filter", "fir", "--keep-delay")
    assert late == pytest.approx(onset + 0.1, abs=0.009) and "are 100 ms late" in said


@pytest.mark.parametrize("command", ["smooth", "features"])
def test_a_cutoff_at_half_the_rate_is_refused(tmp_path, command):
    wander(100).to_csv(tmp_path / "in.csv", index=False)
    options = ["--filter", "butterworth", "--cutoff", 125]
    said = handtrace(command, tmp_path / "in.csv", *options, expect=1).stderr
    assert "125 Hz is not below half the sampling rate of 250 Hz" in said


@pytest.mark.parametrize(
    "options, message",
    [
        ("--cutoff 10", "lowess takes no --cutoff"),
        ("--filter savgol --robust-passes 2", "savgol takes no --robust-passes"),
        ("--filter butterworth --order 11", "at most 10"),
        ("--filter fir --order 7", "must be even"),
        ("--filter kalman --cutoff 5 --window auto", "give one of them"),
    ],
)
def test_options_that_would_be_ignored_are_refused(tmp_path, options, message):
    assert message in handtrace("smooth", tmp_path / "in.csv", *options.split(), expect=2).stderr
