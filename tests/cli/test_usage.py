"""Help, wrong usage, and never writing over the input."""

import shlex

import pytest
from program import handtrace
from studies import files_in, study_rows, write_study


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
        ("run", "STUDY"),
        ("run .", "-o OUT"),
        ("run . more -o out", "'more'"),
        ("run . -o out --lable target", "did you mean 'label'"),
        ("run . -o out --label", "needs a value"),
        ("run . -o out --threads 0", "from 1"),
        ("run . -o out --models magic", "magic"),
        ("classify trials.csv -o out", "--label"),
        ("smooth samples.csv -o ./samples.csv", "is the input"),
        ("features . -o trials.csv", "part of the study"),
        ("features trials.csv -o samples.csv", "part of the study"),
    ],
)
def test_wrong_usage_exits_with_2_and_changes_nothing(tmp_path, arguments, words):
    before = files_in(write_study(tmp_path, *study_rows()))
    assert words in handtrace(*arguments.split(), expect=2, cwd=tmp_path).stderr
    assert files_in(tmp_path) == before
