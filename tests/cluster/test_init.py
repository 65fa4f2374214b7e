"""Drafting a study from file names. No video is opened, so empty files serve."""

import re
import shlex
import shutil

import pytest
from program import handtrace
from studies import table


def touch(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()


def cells(folder, *columns):
    return [tuple(row[column] for column in columns) for row in table(folder / "trials.csv")]


def test_fields_stay_text_and_the_rest_is_listed(tmp_path):
    touch(tmp_path, "a/01_near_10.MP4", "a/01_near_2.mp4", "b/c/1e3_far, left_007.mov")
    touch(tmp_path, "notes.txt", "test.mp4", "._01_near_3.mp4", ".trash/01_far_1.mp4")
    touch(tmp_path, "b/01_near_2.avi", "a/photo1.jpg", "a/photo2.jpg")
    (tmp_path / "b" / "loop").symlink_to(tmp_path)
    said = handtrace("init", tmp_path, "--pattern", "{participant}_{depth}_{trial}", expect=1)
    assert cells(tmp_path, "participant", "trial", "depth", "video") == [
        ("01", "2", "near", "a/01_near_2.mp4"),
        ("01", "10", "near", "a/01_near_10.MP4"),
        ("1e3", "007", "far, left", "b/c/1e3_far, left_007.mov"),
    ]
    assert "test.mp4: its name does not fit" in said.stderr
    assert "b/01_near_2.avi: is trial '2' of participant '01', as a/01_near_2.mp4" in said.stderr
    assert "\nlabel = depth\n" in (tmp_path / "study.ini").read_text()
    assert "--dry-run" in said.stdout


def test_cameras_become_the_views_of_one_trial(tmp_path):
    touch(tmp_path, "side/p1_1.mp4", "top/p1_1.mp4", "top/p1_2.mp4")
    said = handtrace("init", tmp_path, "--pattern", "{camera}/{participant}_{trial}")
    assert cells(tmp_path, "trial", "camera", "video", "camera_2", "video_2") == [
        ("1", "side", "side/p1_1.mp4", "top", "top/p1_1.mp4"),
        ("2", "side", "", "top", "top/p1_2.mp4"),
    ]
    assert "trial 2 has no video from camera side" in said.stderr


def test_trials_that_are_numbered_anew_in_each_condition_get_distinct_names(tmp_path):
    touch(tmp_path, "p1_near_1.mp4", "p1_far_1.mp4")
    handtrace("init", tmp_path, "--pattern", "{participant}_{depth}_{trial}")
    assert cells(tmp_path, "trial", "depth") == [("far_1", "far"), ("near_1", "near")]


@pytest.mark.parametrize("name", ["trials.csv", "Trials.xlsx", "samples.csv.gz"])
def test_a_study_is_never_replaced(tmp_path, name):
    touch(tmp_path, "p1/1.mp4", name)
    assert name in handtrace("init", tmp_path, expect=1).stderr
    assert {path.name: path.stat().st_size for path in tmp_path.glob("*.*")} == {name: 0}


def test_nothing_is_written_if_nothing_fits(tmp_path):
    touch(tmp_path, "one.mp4")
    handtrace("init", tmp_path, "--pattern", "{participant}_{trial}", expect=1)
    handtrace("init", tmp_path, "--pattern", "{video}", expect=2)
    assert [path.name for path in tmp_path.iterdir()] == ["one.mp4"]


def test_a_draft_names_its_videos_as_a_run_reads_them(tmp_path, video):
    study = tmp_path / "p1"
    study.mkdir()
    for name in ["=1+1", " blank", 'a "b"; c', "é"]:
        shutil.copy(video, study / f"{name}.mkv")
    (study / "study.ini").write_text("point = 30,48\n")
    assert "Kept study.ini" in handtrace("init", study).stdout
    assert (study / "study.ini").read_text() == "point = 30,48\n"
    said = handtrace("run", study, "-o", tmp_path / "out", "--dry-run").stdout
    assert "Clips to track: 4." in said


@pytest.mark.parametrize("name", ["p{}_t1.mp4", "P{} near-1.mp4"])
def test_one_folder_of_several_people_gets_a_pattern_that_parts_them(tmp_path, name):
    touch(tmp_path, name.format(1), name.format(2))
    said = handtrace("init", tmp_path).stdout
    assert f"one participant's, '{tmp_path.name}'" in said
    (tmp_path / "trials.csv").unlink()
    advice = shlex.split(re.search("handtrace (init .*)", said)[1])
    assert "one participant's" not in handtrace(*advice).stdout
    assert cells(tmp_path, "participant") == [(name[0] + "1",), (name[0] + "2",)]
