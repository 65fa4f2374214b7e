"""`endurance` against the formula's check values and a NumPy calculation."""

import io

import numpy as np
import pandas as pd
import pytest
from endurance_peer import JOINTS, endurance, mean_torque, swinging_arm
from manual import blocks
from program import handtrace, shared

TIMES = np.arange(401) / 100
POSITIONS = sum(JOINTS.values(), [])


def level_arm(upper=0.33, whole=0.79):
    arm = pd.DataFrame(0.0, index=range(len(TIMES)), columns=POSITIONS)
    return arm.assign(t=TIMES, elbow_x=upper, hand_x=whole)


def read(result):
    return pd.read_csv(io.StringIO(result.stdout))


@pytest.fixture
def run(tmp_path):
    def on(arms, *options, trials=None, expect=0):
        arms = arms if isinstance(arms, list) else [arms]
        named = [arm.assign(participant="p", trial=i) for i, arm in enumerate(arms)]
        pd.concat(named).to_csv(tmp_path / "samples.csv", index=False)
        rows = {"participant": "p", "trial": range(len(arms))} | (trials or {})
        pd.DataFrame(rows).to_csv(tmp_path / "trials.csv", index=False)
        return handtrace("endurance", tmp_path, *options, expect=expect)

    return on


def test_check_values_of_both_bodies(run):
    arms = [level_arm(), level_arm(0.31, 0.727)]
    table = read(run(arms, "--body", "male", trials={"body": ["", "Female"]}))
    assert list(table) == ["participant", "trial", "body", "torque", "endurance", "consumed"]
    assert list(table.torque) == pytest.approx([10.9371, 8.7620], abs=5e-5)
    assert list(table.endurance) == pytest.approx([68.886, 70.091], abs=5e-4)
    assert list(table.consumed) == pytest.approx([400 / 68.886, 400 / 70.091], rel=1e-5)


def test_own_measures_and_a_wrist(run):
    arm = level_arm(0.31, 0.627 + 0.1 / 0.397).assign(wrist_x=0.627, wrist_y=0, wrist_z=0)
    own = ["--arm-masses", "1.7,1,0.4", "--arm-lengths", "0.31,0.234,0.183", "--max-torque", 18.27]
    table = read(run([arm, arm], *own, trials={"max_torque": [None, 5]}))
    assert list(table.endurance) == pytest.approx([70.091, endurance(5, 5)], abs=5e-4)


def test_other_joints_are_not_read(run):
    arm = level_arm()
    others = {f"{joint}_{axis}": "text" for joint in ["head", "hip"] for axis in "xyz"}
    assert read(run(arm.assign(**others))).equals(read(run(arm)))


def test_a_hanging_arm_never_tires(run):
    result = run(swinging_arm(TIMES, 0.1, 0))
    assert result.stdout.endswith(",Inf,0\n") and read(result).endurance[0] == np.inf


def test_a_moving_arm_agrees_with_numpy(run):
    arm = swinging_arm(np.arange(2001) / 500, hz=1.5)
    truth = mean_torque(arm)
    exact = run(arm, "--filter", "none", "--acceleration-window", 1)
    assert read(exact).torque[0] == pytest.approx(truth, rel=2e-4)
    assert read(run(arm)).torque[0] == pytest.approx(truth, rel=0.015)


def test_uneven_samples_are_weighted_by_time(run):
    uneven = np.r_[np.arange(0, 2, 0.006), np.arange(2, 4.001, 0.01)]
    truth = mean_torque(swinging_arm(TIMES, hz=0.25))
    assert read(run(swinging_arm(uneven, hz=0.25))).torque[0] == pytest.approx(truth, rel=2e-3)


def test_noise_does_not_inflate_the_torque(run):
    arm = swinging_arm(np.arange(600) / 30, 0.5, 0)
    truth = mean_torque(arm)
    arm[POSITIONS] += np.random.default_rng(3).normal(0, 0.005, (len(arm), 9))
    assert mean_torque(arm) > 1.05 * truth
    assert read(run(arm)).torque[0] == pytest.approx(truth, rel=0.015)


def test_units_axes_and_sides(run, tmp_path):
    arm = swinging_arm(TIMES, 0.6)
    truth = read(run(arm)).torque[0]
    swapped = {"y": "z", "z": "y", "x": "x"}
    turned = (arm[POSITIONS] * -1000).rename(columns=lambda c: f"left_{c[:-1]}{swapped[c[-1]]}")
    turned["t"] = arm.t
    assert "--length-unit" in run(turned, expect=1).stderr
    assert "you need --up -z" in run(turned, "--length-unit", "mm").stderr
    (tmp_path / "study.ini").write_text("up = -z\nlength-unit = mm\n")
    result = run(turned)
    assert read(result).torque[0] == pytest.approx(truth) and "--up" not in result.stderr


def test_a_long_gap_empties_only_its_trial(run):
    arm = swinging_arm(TIMES)
    short, blank = arm.drop(range(100, 103)), arm.assign(elbow_x=arm.elbow_x.where(arm.t < 3))
    arms = [arm, short, arm.drop(range(100, 150)), blank, blank]
    result = run(arms, trials={"offset_time": [None] * 4 + [2.5]}, expect=1)
    table = read(result)
    assert list(table.torque.isna()) == [False, False, True, True, False]
    assert "trial '2': the arm is not seen from 0.99 to 1.5 s" in result.stderr
    assert table.torque[1] == pytest.approx(table.torque[0], rel=1e-3)
    assert table.torque[4] == pytest.approx(mean_torque(arm[:251]), rel=0.01)
    assert table.consumed[4] == pytest.approx(250 / table.endurance[4])


@pytest.mark.parametrize(
    "arm, trials, message",
    [
        (level_arm().filter(regex="^t$|_[xy]"), {}, "is in 2D"),
        (level_arm().filter(regex="^[tsh]"), {}, "no joint 'elbow'"),
        (level_arm().assign(t=-TIMES), {}, "line 3"),
        (level_arm(33, 79), {}, "33 m from the shoulder"),
        (level_arm().assign(t=TIMES * 1000), {}, "give 't' in seconds"),
        (level_arm(), {"length_unit": "px"}, "is in px"),
        (level_arm(), {"body": "child"}, "'child' in column 'body'"),
        (level_arm(), {"hand_length": 19}, "column 'hand_length'; give it in m"),
        (level_arm(), {"torque": 1}, "already has a column 'torque'"),
        (level_arm(), {"onset_time": 9}, "onset_time"),
    ],
)
def test_refusals(run, arm, trials, message):
    result = run(arm, trials=trials, expect=1)
    assert message in result.stderr and not result.stdout


def test_real_motion_capture(tmp_path):
    handtrace("import", shared("exports/qualisys-hand.tsv"), "-o", tmp_path / "study")
    command = ["endurance", tmp_path / "study", "--arm", "right_shoulder,right_elbow,hand_top"]
    assert "you need --up z" in handtrace(*command).stderr
    samples = pd.read_csv(tmp_path / "study" / "samples.csv")
    arm = samples[["t"]].copy()
    for columns, marker in zip(JOINTS.values(), command[-1].split(",")):
        arm[columns] = samples[[f"{marker}_{axis}" for axis in "xzy"]]
    torque = read(handtrace(*command, "--up", "z")).torque[0]
    assert torque == pytest.approx(mean_torque(arm), rel=0.01)


def test_the_documented_example(tmp_path):
    samples, output = (block.text for block in blocks("endurance", "csv"))
    (tmp_path / "arm.csv").write_text(samples)
    table = read(handtrace("endurance", tmp_path / "arm.csv", "--body", "male"))
    pd.testing.assert_frame_equal(table, pd.read_csv(io.StringIO(output)), rtol=1e-4)


def test_a_joints_dropouts_at_the_origin_equal_empty_cells(run):
    def written_as(cell):
        arm = swinging_arm(TIMES)
        arm[POSITIONS] += 1
        arm.loc[100:102, JOINTS["hand"]] = cell
        return read(run(arm))

    assert written_as(0).equals(written_as(np.nan)) and written_as(0).torque.notna().all()
