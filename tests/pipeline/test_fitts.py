"""`fitts` against statsmodels, pandas and planted laws."""

import re

import fitts_peer
import numpy as np
import pandas as pd
import pytest
from program import ROOT, handtrace

LOG = fitts_peer.simulated_log(5, 2, seed=4)
ANGLES = ["inclination", "azimuth"]
BARE = LOG[["participant", "trial", *fitts_peer.TARGET, "movement_time"]]
IS_FIRST = LOG.participant == LOG.participant[0]
ONE_IN_THOUSANDS = np.where(IS_FIRST, 1000, 1)


@pytest.fixture
def run(tmp_path):
    def on(log, *options, expect=0):
        log.to_csv(tmp_path / "log.csv", index=False)
        command = ["fitts", tmp_path / "log.csv", "-o", tmp_path / "out", *options]
        result = handtrace(*command, expect=expect)
        return result.stderr if expect else result.stdout

    return on


@pytest.fixture
def table(tmp_path):
    return lambda name, index=None: pd.read_csv(tmp_path / "out" / f"{name}.csv", index_col=index)


def assert_same(found, expected):
    np.testing.assert_allclose(found[expected.columns], expected, rtol=1e-8, atol=1e-11)


def test_an_unbalanced_log_agrees_with_the_peers(run, table):
    log = LOG.sample(frac=0.8, random_state=1)
    expected, cells = fitts_peer.fits(log), fitts_peer.throughput(log)
    people = cells.groupby("participant").throughput.mean()
    for columns in ([], ANGLES):
        assert "The 3D form fits best." in run(log.drop(columns=columns))
        assert_same(table("fits"), expected)
        assert_same(table("throughput"), cells)
    assert list(table("participants").throughput) == pytest.approx(list(people))
    reach = 2.7764451 * people.sem()
    assert table("summary").throughput_low[0] == pytest.approx(people.mean() - reach)
    spatial = table("fits", "form").loc["3d"]
    for term, planted in {"b": 0.1, "inclination": 0.001, "sin_azimuth": 0.03}.items():
        assert 0 < spatial[f"{term}_low"] < planted < spatial[f"{term}_high"]


def test_radians_are_never_taken_for_degrees(run, table):
    log = LOG.assign(**{name: np.radians(LOG[name]) for name in ANGLES})
    assert "'inclination' only runs from" in run(log, expect=1)
    assert "'azimuth' only runs from" in run(LOG.assign(azimuth=log.azimuth), expect=1)
    run(log.rename(columns={name: f"{name}_rad" for name in ANGLES}))
    assert_same(table("fits"), fitts_peer.fits(LOG))


def test_other_usual_names(run, table):
    run(BARE.rename(columns={"participant": "Participant ID", "target_distance": "D"}))
    assert len(table("participants")) == 5


def test_another_vertical_axis(run, table):
    turned = LOG.drop(columns=ANGLES).rename(
        columns=lambda name: re.sub("_[xyz]$", lambda m: "_" + "yzx"["xyz".index(m[0][1])], name)
    )
    run(turned, "--up", "z")
    assert_same(table("fits"), fitts_peer.fits(LOG))


def test_units_in_names_change_nothing(run, table):
    log = LOG.assign(movement_time=LOG.movement_time * 1000, target_width=LOG.target_width / 10)
    names = {"movement_time": "MT (ms)", "target_width": "W_cm", "target_distance": "Amplitude"}
    run(log.rename(columns=names), "--length-unit", "mm")
    assert_same(table("throughput"), fitts_peer.throughput(LOG))


def test_targets_in_millimetres_and_ends_in_pixels(run, table):
    log = LOG.rename(columns={name: f"{name}_mm" for name in fitts_peer.TARGET})
    log[sum(fitts_peer.PLACES.values(), [])] *= 3
    run(log, "--length-unit", "px")
    assert_same(table("throughput"), fitts_peer.throughput(LOG)[["throughput"]])
    assert table("throughput").miss_share.isna().all()


def test_groups_are_apart_and_their_names_stay_text(run, table, tmp_path):
    slow = BARE.assign(device="<b>pen", movement_time=BARE.movement_time * 2)
    log = pd.concat([BARE.assign(device="mouse"), slow])
    assert "'device' are pooled" in run(log)
    run(log, "--by", "device")
    slopes = table("fits", ["form", "by"]).b["shannon"]
    assert slopes["<b>pen"] == pytest.approx(2 * slopes["mouse"])
    assert "<b>pen" not in (tmp_path / "out" / "report.html").read_text()


def test_outliers_and_holes_are_listed(run, table):
    log = LOG.assign(exclude="")
    log.loc[0, "movement_time"] *= 10
    log.loc[1, fitts_peer.PLACES["end"]] = log.loc[1, fitts_peer.PLACES["start"]].to_numpy()
    log.loc[2, "movement_time"] = np.nan
    log.loc[3, "exclude"] = "sneezed"
    assert "Left out: 4 of 540 trials, with 2 outliers" in run(log)
    assert list(table("left-out").line) == [2, 3, 4, 5]
    assert_same(table("throughput"), fitts_peer.throughput(log[4:]))
    assert "include 2 outliers" in run(log, "--keep-outliers")
    assert_same(table("throughput"), fitts_peer.throughput(log.drop([2, 3])))
    run(log.rename(columns={"participant": "subject"}))
    assert list(table("left-out").participant) == list(log.participant[:4])


def test_an_end_far_to_the_side_is_an_outlier(run, table):
    start, target, end = (fitts_peer.PLACES[name] for name in ("start", "object", "end"))
    way = LOG[target].to_numpy() - LOG[start].to_numpy()
    log = LOG.copy()
    log.loc[7, end] += np.cross(way[7], [1, 1, 1])
    assert "Left out: 1 of 540 trials, with 1 outlier" in run(log)
    assert_same(table("throughput"), fitts_peer.throughput(log.drop(7)))


def test_a_continuous_distance_is_classed_without_bias(run, table):
    log = BARE.assign(target_distance=np.random.default_rng(0).uniform(40, 600, len(BARE)))
    log["movement_time"] = 0.15 + 0.08 * np.sqrt(log.target_distance / log.target_width)
    answer = run(log)
    assert "distance varies from trial to trial" in answer and "Meyer form fits best" in answer
    assert list(table("fits", "form").loc["meyer", ["a", "b"]]) == pytest.approx([0.15, 0.08])


def test_missing_conditions_do_not_tilt_the_line(run, table):
    index = np.log2(BARE.target_distance / BARE.target_width + 1)
    log = BARE.assign(movement_time=0.2 + 0.1 * index + 0.5 * IS_FIRST)
    assert "own slopes" not in run(log[~IS_FIRST | (index > index.median())])
    line = table("fits", "form").loc["shannon"]
    assert [line.a, line.b] == pytest.approx([0.3, 0.1])
    own_cells = len(log[IS_FIRST & (index > index.median())].groupby(fitts_peer.TARGET))
    other_cells = 4 * len(table("conditions"))
    squares = (own_cells * 0.5**2 + other_cells * 0.125**2) / (own_cells + other_cells)
    assert line.held_out_rmse == pytest.approx(np.sqrt(squares))
    apart = log[IS_FIRST == (index > index.min() + 1)]
    assert "own slopes average 100.0 ms" in run(apart)


@pytest.mark.parametrize("each, tolerance", [(3, 1e-9), (120, 0.005)])
def test_a_held_out_participant_has_no_part_in_the_fit(run, table, each, tolerance):
    distances = np.repeat([30, 70, 150], each)
    bits = np.log2(distances / 10 + 1)
    times = 0.3 + 0.1 * bits + np.random.default_rng(0).normal(0, 0.06, len(bits))
    log = pd.DataFrame({"target_distance": distances, "movement_time": times})
    run(log.assign(participant=log.index, trial=1, target_width=10))
    errors = []
    for held in log.index:
        means = log.drop(held).groupby("target_distance").movement_time.mean()
        errors.append(np.polyval(np.polyfit(np.unique(bits), means, 1), bits[held]) - times[held])
    found = table("fits", "form").held_out_rmse["shannon"]
    assert found == pytest.approx(np.sqrt(np.mean(np.square(errors))), rel=tolerance)


def test_too_little_is_said_plainly(run, table):
    assert "these trials have 2" in run(LOG[LOG.target_distance == 240])
    assert table("fits").empty and table("summary").throughput.notna().all()
    assert "30 have no throughput" in run(LOG[::6])
    assert "--feature-set extended" in run(LOG.drop(columns=["start_z", "end_z"]))
    assert "No clear rise" in run(BARE.assign(movement_time=0.7))
    in_pixels = BARE.rename(columns={name: f"{name}_px" for name in fitts_peer.TARGET})
    assert "both be in pixels" in run(in_pixels.assign(overshoot_mm=BARE.index % 7 - 3))


def test_a_slight_rise_counts_only_if_the_times_were_given(run):
    log = BARE.assign(movement_time=0.5 + 0.005 * np.log2(BARE.target_distance / BARE.target_width))
    features = log.rename(columns={"movement_time": "movementTime"}).assign(trajDist=1)
    assert "No clear rise" in run(features)
    assert "time rises" in run(features.assign(onset_time=0, offset_time=1))


@pytest.mark.parametrize(
    "log, message",
    [
        (BARE.drop(columns="target_width"), "no column 'target_width'"),
        (BARE.assign(movement_time=BARE.movement_time * 1000), "--time-unit"),
        (BARE.assign(target_width=BARE.target_width / 1000), "cannot be in one unit"),
        (BARE.rename(columns={"target_width": "width_mm"}).assign(length_unit="px"), "px and the"),
        (LOG.assign(target_distance=LOG.target_distance / 3), "3 times the column"),
        (LOG.assign(end_x=LOG.end_x + 900, end_z=LOG.end_z + 900), "own frame"),
        (BARE.assign(movement_time=BARE.movement_time * ONE_IN_THOUSANDS), "rows of participant"),
        (BARE.assign(target_width=BARE.target_width / ONE_IN_THOUSANDS), "rows of participant"),
        (BARE.assign(overshoot=BARE.movement_time), "never negative"),
        (BARE.assign(target_width=0), "line 2 has '0' in column 'target_width'"),
        (BARE.assign(hit="maybe"), "'maybe' in column 'hit'"),
        (BARE[BARE.target_distance == 240], "it has 2"),
    ],
)
def test_refusals(run, log, message):
    assert message in run(log, expect=1)


@pytest.mark.parametrize("a, b", [(0.2, 0.1), (0.5, 0)])
def test_a_planted_law_comes_through_run(tmp_path, table, a, b):
    study, options = tmp_path / "study", ["--participants", 4, "--trials", 45, "--fps", 120]
    handtrace("simulate", "-o", study, "--samples-only", "--fitts", f"{a},{b}", *options)
    handtrace("run", study, "-o", tmp_path / "run")
    answer = handtrace("fitts", tmp_path / "run" / "features.csv", "-o", tmp_path / "out").stdout
    assert "simulated" in answer and ("No clear rise" in answer) == (b == 0)
    fit = table("fits", "form").loc["shannon"]
    # The onset and offset cut off the ends of a minimum-jerk reach, which barely move.
    assert (fit.a, fit.b) == (pytest.approx(a, rel=0.15), pytest.approx(b, abs=0.012))
    cells = table("throughput")
    assert (cells.effective_width / cells.width).mean() == pytest.approx(1, abs=0.2)


def test_the_documented_example(tmp_path, table):
    (log,) = re.findall(r"```csv\n(.*?)```", (ROOT / "docs/fitts.md").read_text(), re.S)
    (tmp_path / "log.csv").write_text(log)
    answer = handtrace("fitts", tmp_path / "log.csv", "-o", tmp_path / "out").stdout
    assert "200 ms + 100.0 ms a bit" in answer
    width = 4.133 * np.std([-4, 2, 0, 5, -3], ddof=1)
    assert table("summary").throughput[0] == pytest.approx(np.log2(140 / width + 1) / 0.5)
