"""What one who sits at a terminal is shown, and the slips of a first stream."""

import os
import pty
import subprocess
import termios
from contextlib import suppress

import pytest
from commands import help_of
from manual_inputs import grasps
from program import PROGRAM, handtrace


def at_terminal(*arguments, columns=40):
    screen, program_side = pty.openpty()
    termios.tcsetwinsize(program_side, (24, columns))
    os.write(screen, b"\x04")
    streams = dict.fromkeys(["stdin", "stdout", "stderr"], program_side)
    shown = b""
    with subprocess.Popen([PROGRAM, *map(str, arguments)], **streams):
        os.close(program_side)
        with suppress(OSError):
            while more := os.read(screen, 4096):
                shown += more
    os.close(screen)
    return shown.decode()


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("terminal")
    study, model = grasps(folder / "study"), folder / "time.json"
    options = ["--target", "time", "--model", "linear", "-o", model]
    return study, model, at_terminal("grasp", "train", study, *options)


def test_training_shows_progress_and_then_an_answer_that_fits(trained):
    progress, _, answer = trained[2].rpartition("\r\x1b[K")
    assert "fitting models: 0 of 4" in progress
    assert max(map(len, answer.split("Model: ")[0].splitlines())) <= 40
    assert "for a trivial baseline." in " ".join(answer.split())


def test_a_stream_says_that_it_waits_for_the_keyboard(trained):
    assert "waiting for a header" in at_terminal("grasp", "predict", trained[1])


def test_a_study_stands_for_its_samples(trained):
    study, model, _ = trained
    rows = (study / "samples.csv").read_text()
    piped = handtrace("grasp", "predict", model, input=rows)
    assert handtrace("grasp", "predict", model, study).stdout == piped.stdout
    assert "waiting" not in piped.stderr
    handtrace("grasp", "predict", model, study, "-o", study / "samples.csv", expect=2)
    assert (study / "samples.csv").read_text() == rows


def test_the_wrong_predict_and_a_missing_header_are_named(trained):
    study, model, _ = trained
    assert "'handtrace grasp predict'" in handtrace("predict", model, study, expect=1).stderr
    said = handtrace("grasp", "predict", model, input="p1,1,0.5,0.5\n", expect=1).stderr
    assert "first row must name the columns" in said


def test_only_long_help_has_headings():
    assert "\ntracking videos:\n  --point " in help_of("run")
    assert "\ninputs and their timing:\n  --inputs " in help_of("grasp train")
    assert "for every command:" not in help_of("import")
