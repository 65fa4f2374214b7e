"""`smooth` against statsmodels and NumPy."""

import numpy as np
import pandas as pd
import pytest
from program import handtrace
from statsmodels.nonparametric.smoothers_lowess import lowess


def simulate(count, clock):
    random = np.random.default_rng(count)
    steps = np.full(count, 0.002) if clock == "even" else random.uniform(0.0005, 0.003, count)
    if clock == "repeated":
        steps[5::9] = 0
    times = np.cumsum(steps)
    table = pd.DataFrame({"t": times, "x": 300 * np.sin(4 * times), "y": 90 * times**2})
    table[["x", "y"]] += random.normal(size=(count, 2))
    table.loc[::23, "x"] += 12
    return table


def smooth(folder, table, *options):
    table.to_csv(folder / "in.csv", index=False)
    handtrace("smooth", folder / "in.csv", "-o", folder / "out.csv", *options)
    return pd.read_csv(folder / "out.csv", float_precision="round_trip")


@pytest.mark.parametrize("clock", ["even", "uneven", "repeated"])
@pytest.mark.parametrize("passes", [0, 3])
@pytest.mark.parametrize("count, share", [(41, 0.3), (400, 0.1), (700, 0.5), (300, 1)])
def test_lowess_agrees_with_statsmodels(tmp_path, count, share, passes, clock):
    table = simulate(count, clock)
    options = ["--window-fraction", share, "--robust-passes", passes, "--keep-spikes"]
    result = smooth(tmp_path, table, *options)
    for axis in "xy":
        expected = lowess(table[axis], table.t, share, passes, return_sorted=False)
        assert np.abs(result[axis].to_numpy() - expected).max() < 1e-9


@pytest.mark.parametrize("name, degree", [("lowess", 1), ("loess", 2)])
def test_a_window_by_time_agrees_with_polyfit(tmp_path, name, degree):
    table = simulate(200, "repeated")
    result = smooth(tmp_path, table, "--filter", name, "--window", 60, "--keep-spikes")
    assert len(result) == len(table)
    for row, now in enumerate(table.t):
        radius = max(0.03, 0.06 - min(now - table.t.min(), table.t.max() - now))
        root_weight = np.clip(1 - np.abs((table.t - now) / radius) ** 3, 0, 1) ** 1.5
        position = np.polyfit(table.t - now, table.x, degree, w=root_weight)[-1]
        velocity = np.polyfit(table.t - now, table[["x", "y"]], 2, w=root_weight)[-2]
        assert result.x[row] == pytest.approx(position, abs=1e-8)
        assert result.speed[row] == pytest.approx(np.hypot(*velocity), rel=1e-8)


def test_a_clock_that_counts_from_1970_changes_nothing(tmp_path):
    table = simulate(300, "even").assign(t=np.arange(300) / 512)
    early = smooth(tmp_path, table)
    late = smooth(tmp_path, table.assign(t=table.t + 2**31))
    columns = ["x", "y", "speed", "acceleration"]
    np.testing.assert_allclose(late[columns], early[columns], rtol=1e-9, equal_nan=False)


def test_the_recipe_of_the_thesis_smooths_the_speed_again(tmp_path):
    table = simulate(400, "even")
    result = smooth(tmp_path, table, "--window-fraction", 0.5, "--smooth-speed", "--keep-spikes")

    def fit(values):
        return lowess(values, table.t, 0.5, 0, return_sorted=False)

    speed = fit(np.hypot(*(np.gradient(fit(table[axis]), table.t) for axis in "xy")))
    np.testing.assert_allclose(result.speed, speed, atol=1e-6)
    np.testing.assert_allclose(result.acceleration, np.gradient(speed, table.t), atol=1e-4)


@pytest.mark.parametrize("name, degree", [("lowess", 1), ("loess", 2)])
@pytest.mark.parametrize("window", [5.5, 9, 80, 101])
def test_a_long_even_recording_agrees_with_numpy(tmp_path, name, degree, window):
    table = simulate(1100, "even")
    table.loc[500:700, ["x", "y"]] = 0.1
    result = smooth(tmp_path, table, "--filter", name, "--window", window, "--keep-spikes")
    t, seconds = table.t.to_numpy(), window / 1000
    for row in [*range(0, 32), *range(40, 1060, 37), *range(1068, 1100)]:
        radius = max(seconds / 2, seconds - min(t[row] - t[0], t[-1] - t[row]))
        roots = np.clip(1 - np.abs((t - t[row]) / radius) ** 3, 0, 1) ** 1.5
        place = np.polyfit(t - t[row], table.x, degree, w=roots)[-1]
        slope = np.polyfit(t - t[row], table.y, 2, w=roots)[-2]
        assert result.x[row] == pytest.approx(place, abs=1e-8)
        assert result.vy[row] == pytest.approx(slope, abs=1e-6)
    assert (result.speed[530:670] == 0).all()
