"""Each page's commands are run in order, as they stand, in a folder with the inputs that they name.

A new command needs its inputs in support/manual_inputs.py. Whole studies are run, so this uses the
release build where there is one.
"""

import os
import re
import shlex
import socket
from pathlib import Path

import manual_inputs
import pandas as pd
import pytest
import reviewing
from manual import PAGES, blocks, commands, tables
from program import ROOT, handtrace, run_checked
from studies import FAST, record

# These pages' blocks are taken out and run by a file in that folder.
RUN_ELSEWHERE = {"library": "tests/install", "install": "packaging"}
CHECKED = {"sh", "console", "ini", "c", "json"}
# `simulate` has no input to make small, so its commands get these options too.
SMALLER = {
    "pointing": "--participants 2 --fps 50 --width 320 --height 240",
    "parallax": "--trials 2 --levels 2 --fps 40 --top-fps 30 --noise 0",
    "grasp": "--participants 3 --trials 9 --fps 60",
}


def pages_with(*languages):
    return [page for page in PAGES if page not in RUN_ELSEWHERE and blocks(page, *languages)]


def value_of(option, words, default=None):
    return words[words.index(option) + 1] if option in words else default


def shell(command, folder):
    """As a user of the README has it, in build/, and as one who has installed it, on the path."""
    env = {**os.environ, "PATH": f"{folder / 'build'}:{os.environ['PATH']}"}
    print("$", command)
    return run_checked("bash", "-o", "pipefail", "-c", command, cwd=folder, env=env).stdout


def run_simulate(words, folder):
    kind = value_of("--kind", words, "pointing")
    smaller = "" if "--samples-only" in words else SMALLER.get(kind, "")
    shell(f"{shlex.join(words)} {smaller}", folder)
    with open(folder / value_of("-o", words) / "study.ini", "a") as ini:
        ini.write(manual_inputs.CHEAP + manual_inputs.CHEAP_GRASPS)


def run_review(words, folder):
    """The server waits, so it is asked for its trials and then ended. No tunnel is dug."""
    arguments = words[words.index("review") + 1 :]
    if "--port" in arguments:
        with socket.create_server(("127.0.0.1", 0)) as free:
            arguments[arguments.index("--port") + 1] = free.getsockname()[1]
    with reviewing.review(*arguments, cwd=folder, **FAST) as server:
        assert server.numbers()


def run_submit(words, folder):
    """tests/cluster/test_slurm.py submits to a real Slurm."""
    assert "sbatch" in shell(f"{shlex.join(words)} --dry-run", folder)


def add_the_column_target(folder):
    table = pd.read_csv(folder / "out" / "trials.csv")
    table["target"] = ["near" if row % 4 < 2 else "far" for row in table.index]
    table.to_csv(folder / "out" / "trials.csv", index=False)


def run(command, printed, folder):
    words = shlex.split(command, comments=True)
    if words[0] == "./dev":
        # It is what builds and starts these tests. test_names.py checks its words, and the
        # commands of `./dev demo` are the first two of simulate.md.
        return
    verb = next(
        (after for word, after in zip(words, words[1:]) if Path(word).name == "handtrace"), None
    )
    outputs = [
        folder / value_of(option, words) for option in ("-o", "--overlay") if option in words
    ]
    before = {path: path.stat().st_mtime_ns for path in outputs if path.is_file()}
    if special := {"simulate": run_simulate, "review": run_review, "submit": run_submit}.get(verb):
        special(words, folder)
    else:
        output = shell(command, folder)
        assert output == printed if printed else outputs or output or verb in (None, "init")
    if "add, say, a column 'target'" in command:
        add_the_column_target(folder)
    if verb == "submit" or "--dry-run" in words:
        return
    for path in outputs:
        assert any(path.iterdir()) if path.is_dir() else path.stat().st_size, path
        assert path.stat().st_mtime_ns != before.get(path), f"{path} was not written anew"


def listed_files(page):
    """Those in the first column of the page's tables of files."""
    rows = [row for table in tables(page) if table[0][0] == "file" for row in table[1:]]
    return {name for row in rows for name in re.findall(r"`([a-z0-9_.-]+)/?`", row[0])}


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "build").mkdir()
    (tmp_path / "build" / "handtrace").symlink_to(FAST["executable"])
    return tmp_path


@pytest.mark.parametrize("page", pages_with("sh", "console"))
def test_the_commands_run(page, folder):
    manual_inputs.prepare(page, folder)
    for block in blocks(page):
        if block.name:
            (folder / block.name).write_text(block.text)
    written = set()
    for block in blocks(page, "sh", "console"):
        for command, printed in commands(block):
            run(command, printed, folder)
            written |= {path.name for path in folder.rglob("*")}
    assert listed_files(page) <= written


@pytest.mark.parametrize("page", pages_with("ini"))
def test_the_settings_load(page, folder):
    study = manual_inputs.pointing(folder / "study")
    for block in blocks(page, "ini"):
        (study / "study.ini").write_text(block.text)
        handtrace("run", study, "-o", folder / "out", "--permutations", 0, **FAST)
        said = record(folder / "out")
        for name in re.findall(r"(?m)^([\w-]+) *=", block.text):
            assert said["settings"].get(name) or any(f"--{name} " in note for note in said["notes"])


@pytest.mark.parametrize("page", pages_with("c"))
def test_the_c_compiles(page):
    """A block is the body of a function, within the user's own program."""
    around = "double seconds; void highlight(size_t target); void shown(void) {\n%s}"
    headers = [f"-include{header}" for header in (ROOT / "include" / "handtrace").glob("*.h")]
    flags = ["-std=c11", "-Wall", "-Werror", "-fsyntax-only", f"-I{ROOT}/include", *headers]
    for block in blocks(page, "c"):
        run_checked("cc", *flags, "-xc", "-", input=around % block.text)


@pytest.mark.parametrize("page", pages_with("json"))
def test_the_calibration_loads(page, tmp_path):
    (block,) = blocks(page, "json")
    (tmp_path / "shown.json").write_text(block.text)
    handtrace("calibrate", "convert", tmp_path / "shown.json", "-o", tmp_path / "read.json")
    assert '"side"' in (tmp_path / "read.json").read_text()


def test_the_library_has_no_block_but_those_that_tests_install_picks():
    assert [block.language for block in blocks("library")] == ["c", "sh", "python", "python", "r"]


@pytest.mark.parametrize("page", PAGES)
def test_no_block_escapes(page):
    if page in RUN_ELSEWHERE:
        files = [path for path in (ROOT / RUN_ELSEWHERE[page]).rglob("*") if path.is_file()]
        assert any(f"{page}.md".encode() in path.read_bytes() for path in files)
        return
    assert {block.language for block in blocks(page)} <= CHECKED | {"csv", "text"}
    for block in blocks(page, "text", "csv", "json"):
        assert not re.search(r"(?m)^\W*(\S*/)?(handtrace|dev) ", block.text)


def test_the_page_of_files_lists_what_a_run_writes(tmp_path):
    study, clips = manual_inputs.pointing(tmp_path / "samples"), manual_inputs.filmed_study(
        tmp_path / "clips"
    )
    options = "--label parallax --feature-set extended --length-unit mm --pairs --tune --clusters"
    more = ["--models", "knn", "--scatter-trials", 20]
    handtrace("run", study, "-o", tmp_path / "a", *options.split(), *more, **FAST)
    handtrace("run", clips, "-o", tmp_path / "b", **FAST)
    handtrace("run", study, "-o", tmp_path / "c", "--split-trials", "--figures", "svg", **FAST)
    written = {path.name for path in tmp_path.glob("[abc]/[!.]*")}
    assert written == listed_files("files") | {"tracks"}
