"""Simulated recordings in each format and its dialects must come back as they went in."""

import gzip

import exports
import numpy as np
import pytest
from exports import walk
from imported import import_content, refusal
from workbooks import save_with_openpyxl

EACH = exports.one_of_each()
DELIMITERS = {"trc": "\t", "qualisys": "\t", "tracker": "\t"}
DELIMITED = [name for name in EACH if name not in ("c3d", "kinovea-xml", "kinovea-csv")]
NAMES, SOLID, FLAT, TICKS = ["a", "b"], walk(), walk(axes=2), np.arange(40)


def check(folder, name, content, *options):
    _, positions, rate = EACH[name]
    options += ("--unit", "mm", "--time-unit", "s", *(() if rate else ("--fps", 50)))
    per_metre = 1 if name in ("sleap", "deeplabcut") else 1000
    study = import_content(folder, content, *options)
    assert study.joints == ["pt1", "pt2"]
    study.holds(positions / per_metre, TICKS / (rate or 50), 2e-8 if name == "c3d" else 1e-12)


@pytest.mark.parametrize("name", EACH)
def test_known_by_content_or_by_name(tmp_path, name):
    check(tmp_path, name, EACH[name][0])
    check(tmp_path, name, EACH[name][0], "--format", name)


@pytest.mark.parametrize("name", DELIMITED)
def test_saved_again_by_a_spreadsheet(tmp_path, name):
    rows = [line.split(DELIMITERS.get(name, ",")) for line in EACH[name][0].splitlines()]
    text = exports.lines([row + [""] * (14 - len(row)) for row in rows + [[], []]], ";")
    text = text.replace("0.", "0,")
    for digit in "123456789":
        text = text.replace(f"{digit}.x", "\0x").replace(f"{digit}.y", "\0y")
        text = text.replace(f"{digit}.s", "\0s").replace(f"{digit}.", f"{digit},")
        text = text.replace("\0", f"{digit}.")
    check(tmp_path, name, "\ufeff" + text.replace("\n", "\r\n"))


def test_added_notes_and_sorted_columns(tmp_path):
    check(tmp_path, "motive", EACH["motive"][0].replace("\n\n", "\nchecked twice\n"))
    check(tmp_path, "dltdv", EACH["dltdv"][0].replace("\n", ",remark\n"))
    check(tmp_path, "kinovea-xml", EACH["kinovea-xml"][0].replace("\n", "<Row/>"))
    columns = zip(*(line.split(",") for line in EACH["sleap"][0].splitlines()))
    check(tmp_path, "sleap", exports.lines(zip(*sorted(columns))))


def typed(cell):
    try:
        return None if cell in ("", "NaN") else float(cell)
    except ValueError:
        return cell


def as_workbook(path, text, delimiter):
    rows = [[typed(cell) for cell in line.split(delimiter)] for line in text.splitlines()]
    save_with_openpyxl(path / "book.xlsx", rows)
    return (path / "book.xlsx").read_bytes()


@pytest.mark.parametrize("name", DELIMITED)
def test_saved_as_a_workbook(tmp_path, name):
    check(tmp_path, name, as_workbook(tmp_path, EACH[name][0], DELIMITERS.get(name, ",")))


@pytest.mark.parametrize(
    "form, number", [(".16E", float), (".3E", float), (".6f", float), (".10f", np.float32)]
)
def test_rounded_times_printed_with_every_digit(tmp_path, form, number):
    times = [f"{number(time):{form}}" for time in (np.arange(200) / 240).round(3)]
    study = import_content(tmp_path, exports.tracker([], walk(200, 1, 2), times))
    np.testing.assert_allclose(np.diff(study.numbers("t")), 1 / 240, rtol=1e-3)


def test_gzip(tmp_path):
    check(tmp_path, "sleap", gzip.compress(EACH["sleap"][0].encode()))


@pytest.mark.parametrize("processor", ["intel", "dec", "mips"])
@pytest.mark.parametrize("scale", [-1.0, 0.125])
def test_c3d_processors_and_number_types(tmp_path, processor, scale):
    positions = np.rint((SOLID - 300) * 8) / 8
    study = import_content(tmp_path, exports.c3d(NAMES, positions, 59.94, processor, scale, 101))
    study.holds(positions / 1000, (100 + TICKS) / 59.94)


def test_dec_floats_in_the_test_writer_are_those_of_a_vax():
    assert exports.c3d_numbers([1.0], "dec", True) == b"\x80\x40\0\0"


@pytest.mark.parametrize("count", ["FRAMES", "LONG_FRAMES", "TRIAL", "wrapped", ""])
def test_c3d_past_65535_frames(tmp_path, count):
    positions = (np.arange(66048 * 3).reshape(-1, 1, 3) % 999 + 1).astype(float)
    first = 70001 if count == "TRIAL" else 1
    content = exports.c3d(["a"], positions, scale=1.0, first=first, count=count)
    import_content(tmp_path, content).holds(positions / 1000, (first - 1 + np.arange(66048)) / 100)


def test_c3d_labels_go_on_in_labels2_and_angles_are_no_points(tmp_path):
    names, positions = [f"m{i}" for i in range(300)], np.rint(walk(5, 300))
    study = import_content(tmp_path, exports.c3d(names, positions, angles=["m0"]))
    assert study.joints == names[1:]
    study.holds(positions[:, 1:] / 1000, np.arange(5) / 100)


@pytest.mark.parametrize("header, times", [(True, False), (False, True), (False, False)])
def test_qualisys_without_its_optional_parts(tmp_path, header, times):
    study = import_content(tmp_path, exports.qualisys(NAMES, SOLID, 100, header, times))
    study.holds(SOLID / 1000, TICKS / 100)
    assert "zeros only, which count as missing: 1" in study.messages


def test_vicon_after_megabytes_of_forces(tmp_path):
    content = exports.vicon(NAMES, SOLID, first=51, force_rows=120_000)
    import_content(tmp_path, content).holds(SOLID / 1000, (50 + TICKS) / 100)


def test_motive_tells_solved_markers_from_seen_ones_and_drops_strays(tmp_path):
    kinds = ["Rigid Body Marker", "Marker", "Marker"]
    content = exports.motive(["Hand:M1", "Hand:M1", "Unlabeled 1007"], walk(points=3), kinds=kinds)
    assert import_content(tmp_path, content).joints == ["m1_solved", "m1"]


def test_doubtful_positions_are_missing_unless_asked_for(tmp_path):
    likelihood = np.random.default_rng(2).uniform(size=(40, 2)).round(4)
    content = exports.deeplabcut(["tip", "tip"], FLAT, likelihood, ["left", "right"])
    study = import_content(tmp_path, content, "--fps", 30)
    study.holds(np.where(likelihood[..., None] < 0.6, np.nan, FLAT), TICKS / 30)
    assert study.numbers("right_tip_conf").tolist() == likelihood[:, 1].tolist()
    assert "below --min-confidence 0.6" in study.messages
    import_content(tmp_path, content, "--fps", 30, "--min-confidence", 0).holds(FLAT, TICKS / 30)


def test_sleap_tracks_that_come_and_go(tmp_path):
    positions = walk(points=4, axes=2)
    positions[5:9, 2:] = positions[7:12, :2] = np.nan
    study = import_content(tmp_path, exports.sleap(NAMES, positions, ["l", "r"]), "--fps", 30)
    assert study.joints == ["l_a", "l_b", "r_a", "r_b"]
    study.holds(np.delete(positions, [7, 8], axis=0), np.delete(TICKS, [7, 8]) / 30)


def test_dltdv_cameras_and_a_frame_of_empty_cells(tmp_path):
    positions = FLAT.copy()
    positions[3] = np.nan
    content = exports.dltdv(["pt1_cam1", "pt1_cam2"], positions).replace("NaN", "")
    for saved in content, as_workbook(tmp_path, content, ","):
        study = import_content(tmp_path, saved, "--fps", 500)
        assert study.joints == ["pt1_cam1", "pt1_cam2"]
        study.holds(np.delete(positions, 3, axis=0), np.delete(TICKS, 3) / 500)


@pytest.mark.parametrize(
    "rate, form, absent",
    [
        (240, ".3f", []),
        (240, ".3f", [50, 51, 52, 120]),
        (240, ".2f", []),
        (90, ".2f", []),
        (100, ".2f", [100]),
        (29.97, ".3E", [9]),
    ],
)
def test_rounded_times_become_a_steady_clock(tmp_path, rate, form, absent):
    truth = np.delete(np.arange(200), absent) / rate
    content = exports.tracker(["mass A"], walk(len(truth), 1, 2), [f"{t:{form}}" for t in truth])
    study = import_content(tmp_path, content)
    assert study.joints == ["mass_a"]
    np.testing.assert_allclose(np.diff(study.numbers("t")), np.diff(truth), rtol=1e-3)
    slowed = import_content(tmp_path, content, "--fps", 8 * rate)
    np.testing.assert_allclose(slowed.numbers("t"), truth / 8, rtol=1e-12)
    assert "replaces its own" in slowed.messages


def test_uneven_times_are_kept(tmp_path):
    times = np.random.default_rng(3).uniform(0.01, 0.03, 40).cumsum().round(4)
    content = exports.tracker([], FLAT[:, :1], times)
    import_content(tmp_path, content).holds(FLAT[:, :1], times)
    assert "no steady rate" in refusal(tmp_path, content, "--fps", 50)


@pytest.mark.parametrize("unit, step, rate", [("ms", 20, []), ("frames", 1, ["--fps", 50])])
@pytest.mark.parametrize("write", [exports.kinovea_csv, exports.kinovea_xml])
def test_kinovea_times_need_their_unit(tmp_path, write, unit, step, rate):
    content = write(NAMES, FLAT, step * TICKS)
    assert "--time-unit" in refusal(tmp_path, content)
    study = import_content(tmp_path, content, "--time-unit", unit, "--unit", "mm", *rate)
    study.holds(FLAT / 1000, TICKS / 50)


def test_trc_keeps_its_start_and_checks_its_rate(tmp_path):
    study = import_content(tmp_path, exports.trc(NAMES, SOLID, unit="m", start=2.5))
    study.holds(SOLID, 2.5 + TICKS / 60)
    content = exports.trc(NAMES, SOLID, unit="cm", true_rate=50)
    assert "stated 60 frames a second" in refusal(tmp_path, content)
    import_content(tmp_path, content, "--keep-times").holds(SOLID / 100, TICKS / 50)
    study = import_content(tmp_path, content, "--fps", 60)
    study.holds(SOLID / 100, TICKS / 60)
    assert "--fps 60 replaces its own 50" in study.messages


POSE = exports.deeplabcut(NAMES, FLAT)
FAULTS = {
    "is cut off after": EACH["c3d"][0][:1500],
    "C3D parameters are damaged": EACH["c3d"][0][:300],
    "is damaged or cut off": EACH["kinovea-xml"][0][:900],
    "no known format": "a,b\n1,2\n",
    "no section Trajectories": EACH["vicon"][0].split("Trajectories")[0],
    "'furlong' is no known unit": exports.trc(NAMES, SOLID, unit="furlong"),
    "has no frames": exports.trc(NAMES, SOLID[:0]),
    "line 44 has only 2": POSE + "40,30",
    "line 47 has only 4": EACH["trc"][0] + "41\t0.667\t1.5\t2",
    "line 44 has '9' beyond": POSE + "40,1,2,1,1,2,1,9\n",
    "line 44: frame 3 follows frame 39": POSE + "3,1,2,1,1,2,1\n",
    "line 44: '1 px' in column 2": POSE + "40,1 px,2,1,1,2,1\n",
    "line 44: '1,234' has a ','": POSE + '40,"1,234",2,1,1,2,1\n',
    "two instances": exports.sleap(["a"], FLAT, ["", ""]),
    "totals of the rows above": EACH["sleap"][0] + "Total,780" + ",1" * 7,
    "'pt1_X', is not followed": "pt1_X,pt2_X,pt2_Y\n1,2,3\n",
    "lacks DataRate or Units": EACH["trc"][0].replace("Units", "Unit"),
    "is empty": "",
    "breaks off in line 47": EACH["trc"][0] + "41\t0.667\t301.5\t302.5\t30",
    "limit of 20000 columns": "t,x,y" + ",v" * 20000,
    "time runs backward": "t,x,y\n1,1,1\n0,1,1\n",
    "limit of 4000 points": exports.dltdv([f"pt{i}" for i in range(4001)], walk(2, 4001)),
}


@pytest.mark.parametrize("message", FAULTS)
def test_faults_are_named(tmp_path, message):
    assert message in refusal(tmp_path, FAULTS[message], "--fps", 30)


@pytest.mark.parametrize("name", [name for name in EACH if not EACH[name][2]])
def test_no_rate_is_assumed(tmp_path, name):
    assert "give --fps" in refusal(tmp_path, EACH[name][0])
