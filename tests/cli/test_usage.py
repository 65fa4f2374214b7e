"""Help, wrong usage, and never writing over the input."""

import shlex
import subprocess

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
