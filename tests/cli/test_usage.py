"""Help, wrong usage, and never writing over the input."""

import shlex
import subprocess

import clips
import pytest
from commands import every_command, help_of, options_of
from program import PROGRAM, handtrace
from studies import FAST, files_in, study_rows, write_study


@pytest.mark.parametrize("command", ["run", "track", "smooth", "features", "classify"])
def test_the_example_in_help_is_valid_usage(tmp_path, command):
    assert command in handtrace("--help").stdout
    example = shlex.split(handtrace(command, "--help").stdout.split("example:")[1])
    assert example[:2] == ["handtrace", command]
    assert example[2] in handtrace(*example[1:], expect=1, cwd=tmp_path).stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "arguments, words",
    [
        ("", "usage"),
        ("trak", "handtrace track"),
        ("grasp trian", "handtrace grasp train"),
        ("train", "handtrace grasp train"),
        ("grasp --target time", "handtrace grasp --help"),
        ("--verison", "handtrace --version"),
        ("run", "STUDY"),
        ("run . --ouptut out", "did you mean 'output'"),
        ("run . --output=", "is empty"),
        ("probe clip.mp4 -o out", "probe takes no -o"),
        ("predict model.json", "name the INPUT"),
        ("menu predict model.json a b c", "'c'"),
        ("triangulate trials.csv samples.csv -o samples.csv", "is an input"),
        ("run .", "-o OUT"),
        ("run . more -o out", "'more'"),
        ("run . -o out --lable target", "did you mean 'label'"),
        ("report out", "handtrace run"),
        ("grasp stream", "handtrace grasp predict"),
        ("-o out run .", "start with 'handtrace run'"),
        ("run . out", "put -o before it"),
        ("run . --out out", "did you mean 'output'"),
        ("run . -o out –label target", "two hyphens"),
        ("run . -o out --label Hand Pose", "write --label 'Hand Pose'"),
        ("run . --label -o out", "--label needs a value"),
        ("run . -o out --framerate 240", "did you mean 'fps'"),
        ("grasp train . -o out --label size", "did you mean 'target'"),
        ("run . -o out --models random-forest", "did you mean 'forest'"),
        ("run . -o out --transforms pac", "did you mean 'pca'"),
        ("run . -o out --filter butter", "did you mean 'butterworth'"),
        ("run . -o out --window 80ms", "no unit"),
        ("run . -o out --label", "needs a value"),
        ("run . -o out --threads 0", "from 1"),
        ("run . -o out --models magic", "magic"),
        ("classify trials.csv -o out", "--label"),
        ("smooth samples.csv -o ./samples.csv", "is an input"),
        ("features . -o trials.csv", "part of the study"),
        ("features trials.csv -o samples.csv", "part of the study"),
    ],
)
def test_wrong_usage_exits_with_2_and_changes_nothing(tmp_path, arguments, words):
    before = files_in(write_study(tmp_path, *study_rows()))
    assert words in handtrace(*arguments.split(), expect=2, cwd=tmp_path).stderr
    assert files_in(tmp_path) == before


def test_a_mistyped_feature_or_joint_gets_the_right_name(tmp_path):
    study = write_study(tmp_path / "study", *study_rows())
    options = ["-o", tmp_path / "out", "--label", "target", "--features", "maxvell"]
    assert "mean 'maxVel'?" in handtrace("run", study, *options, expect=1).stderr
    said = handtrace(
        "track", clips.film(tmp_path / "clip.mkv"), "--joint", "thum_tip", expect=2
    ).stderr
    assert "mean 'thumb_tip'?" in said


def test_seconds_in_place_of_milliseconds_are_pointed_out(tmp_path):
    study = write_study(tmp_path, *study_rows())
    assert "milliseconds" not in handtrace("features", study, "--window", 60).stderr
    assert "for 0.08 s, give 80" in handtrace("features", study, "--window", 0.08).stderr
    (study / "study.ini").write_text("max-gap = 0.1\n")
    assert "--max-gap is in milliseconds" in handtrace("features", study).stderr


def test_a_comment_after_a_setting_is_named_as_the_fault(tmp_path):
    (write_study(tmp_path, *study_rows()) / "study.ini").write_text("window = 50 # ms\n")
    assert "line of its own" in handtrace("features", tmp_path, expect=2).stderr


def test_a_list_that_is_given_twice_is_not_dropped_unseen(tmp_path):
    study = write_study(tmp_path / "study", *study_rows())
    options = ["-o", tmp_path / "out", "--dry-run", "--models", "svm", "--models", "knn"]
    assert "only the last counts" in handtrace("run", study, *options).stderr


def test_every_command_suggests_the_option_that_was_meant():
    for command in every_command():
        option = max(options_of(command), key=len)
        slip = option[:4] + option[5:]
        assert f"mean '{option[2:]}'?" in handtrace(*command.split(), slip, expect=2, **FAST).stderr


def test_help_may_come_before_the_command():
    assert handtrace("help", "grasp", "train").stdout == help_of("grasp train")


def test_an_answer_that_cannot_be_written_is_a_failure():
    with open("/dev/full", "w") as full:
        assert subprocess.run([PROGRAM, "--version"], stdout=full).returncode == 1
