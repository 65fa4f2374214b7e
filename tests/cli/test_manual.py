"""The manual page and completion hold what --help does."""

import os
import pty
import re
import subprocess

import pytest
from commands import every_command, help_of, options_of, verbs_of
from program import PROGRAM, ROOT, handtrace, run_checked
from studies import FAST


def test_the_manual_renders_every_command_option_and_example():
    source = handtrace("--manual").stdout
    page = run_checked("groff", "-man", "-Tascii", "-P-cbou", "-ww", "-rLL=4000n", input=source)
    assert page.stderr == ""
    common, commands = page.stdout.split("\nCOMMANDS\n")
    sections = re.split(r"^   (?=\S)", commands, flags=re.M)[1:]
    for command, section in zip(every_command(), sections, strict=True):
        assert section.startswith(command.split(" --")[0])
        assert help_of(command).split("example:")[1].strip() in section
        for option, choices in options_of(command).items():
            assert re.search(rf" {option}[\s,.]", common + section), (command, option)
            assert all(f" {choice}: " in commands for choice in choices)


def test_the_manual_is_the_same_on_any_number_of_cores():
    core = str(min(os.sched_getaffinity(0)))
    alone = run_checked("taskset", "-c", core, PROGRAM, "--manual")
    assert alone.stdout == handtrace("--manual").stdout


def test_every_verb_and_option_is_offered():
    for parent in ["", *filter(verbs_of, verbs_of(""))]:
        assert handtrace("--complete", *parent.split(), "").stdout.split() == verbs_of(parent)
    for command in every_command():
        offers = handtrace("--complete", *command.split(), "--", **FAST).stdout.split()
        assert offers == [*options_of(command), "--help"]


def after_tab(lines, folder):
    """What an interactive bash makes of each line when Tab is pressed at its end."""
    (folder / "keys").write_text("TAB: complete\n")
    typed = f"source {ROOT}/packaging/completion.bash\n"
    # Ctrl+A goes to the start of the line, which is then written down instead of run.
    typed += "".join(f"{line}\t\x01echo >>completed \n" for line in lines) + "exit\n"
    terminal, bash_side = pty.openpty()
    os.write(terminal, typed.encode())
    subprocess.run(
        ["bash", "--norc", "-i"],
        stdin=bash_side,
        capture_output=True,
        cwd=folder,
        env={"PATH": f"{PROGRAM.parent}:/usr/bin:/bin", "INPUTRC": "keys", "TERM": "dumb"},
        start_new_session=True,
        timeout=120,
    )
    os.close(terminal)
    os.close(bash_side)
    return (folder / "completed").read_text().splitlines()


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "my study").mkdir()
    (tmp_path / "rig.json").touch()
    return tmp_path


def test_tab_in_bash(folder):
    cases = {
        "lan": "landmarks",
        "grasp ev": "grasp evaluate",
        "help calibrate pl": "help calibrate plane",
        "run my": "run my study/",
        "run x --lab": "run x --label",
        "run x --label ri": "run x --label ri",
        "run x --pairs ri": "run x --pairs rig.json",
        "run x --filter but": "run x --filter butterworth",
        "run x --filter=but": "run x --filter=butterworth",
        "run x --window ": "run x --window auto",
        "run x --models svm,fo": "run x --models svm,forest",
        "run x --calibration=ri": "run x --calibration=rig.json",
        "run x --calibration ri": "run x --calibration rig.json",
        "simulate -o my": "simulate -o my study/",
        "simulate --sess": "simulate --sess",
        "simulate --kind=grasp --sess": "simulate --kind=grasp --sessions",
        "nonsense ri": "nonsense ri",
    }
    completed = after_tab([f"handtrace {line}" for line in cases], folder)
    assert completed == [f"handtrace {line}" for line in cases.values()]
    assert len(list(folder.iterdir())) == 4
