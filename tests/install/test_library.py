"""The installed library, its examples, and the code that docs/library.md shows."""

import io
import json
import os
import re
import shutil
import signal
import subprocess
import sys

import pandas as pd
import pytest
from program import ROOT, run_checked, shared

EXAMPLES = ROOT / "examples"
SMALL_CLIPS = "--width 320 --height 240 --fps 120 --participants 2 --trials 2".split()


def block(language, holding=""):
    page = (ROOT / "docs" / "library.md").read_text()
    (code,) = [c for c in re.findall(rf"```{language}\n(.*?)```", page, re.S) if holding in c]
    return code


def results(folder):
    return {
        path.relative_to(folder): path.read_bytes()
        for path in folder.rglob("*")
        if path.suffix in (".csv", ".html", ".txt") and ".handtrace" not in path.parts
    }


@pytest.fixture(scope="module")
def program(prefix):
    return lambda *words, **options: run_checked(prefix / "bin" / "handtrace", *words, **options)


@pytest.fixture(scope="module")
def examples(prefix, tmp_path_factory):
    build = tmp_path_factory.mktemp("examples")
    flags = "-DCMAKE_C_FLAGS=-std=c11 -Wall -Wextra -Wpedantic -Werror"
    run_checked("cmake", "-S", EXAMPLES, "-B", build, f"-DCMAKE_PREFIX_PATH={prefix}", flags)
    run_checked("cmake", "--build", build)
    return build


@pytest.fixture(scope="module")
def lab(program, tmp_path_factory):
    """A folder with the inputs that the page names."""
    folder = tmp_path_factory.mktemp("lab")
    program("simulate", "-o", folder / "my-study", "--samples-only")
    (folder / "my-study" / "study.ini").write_text("simulated = true\npermutations = 20\n")
    program(*"simulate --kind grasp -o study --participants 3 --trials 9".split(), cwd=folder)
    for target in "time", "size":
        program(*f"grasp train study --target {target} -o {target}.json".split(), cwd=folder)
    return folder


def test_the_library_exports_what_its_headers_declare_and_no_more(prefix, libraries):
    headers = "".join(path.read_text() for path in (prefix / "include").rglob("*.h"))
    listed = run_checked("nm", "-D", "--defined-only", "-j", libraries / "libhandtrace.so").stdout
    assert set(listed.split()) == set(re.findall(r"\b(ht_\w+)\s*\(", headers)) >= {"ht_run"}


def test_nothing_installed_looks_into_the_checkout(prefix):
    for path in prefix.rglob("*"):
        if path.is_file() and path.read_bytes().startswith(b"\x7fELF"):
            assert str(ROOT) not in run_checked("readelf", "-d", path).stdout, path
        elif path.suffix in (".pc", ".cmake"):
            assert str(ROOT) not in path.read_text(), path


def test_the_hand_models_come_along(program, tmp_path):
    program(
        "landmarks",
        next(shared("footage/asl-hand").glob("*.mp4")),
        "--end-frame",
        2,
        "-o",
        tmp_path / "hand.csv",
    )
    assert pd.read_csv(tmp_path / "hand.csv").index_tip_x.notna().all()


def test_cpp_links_every_header(prefix, program, environment, tmp_path):
    includes = "".join(f"#include <handtrace/{h.name}>\n" for h in prefix.rglob("*.h"))
    (tmp_path / "all.cpp").write_text(
        f"{includes}#include <cstdio>\nint main() {{ ht_error error;\n"
        'std::printf("handtrace %s\\n", ht_version());\n'
        "ht_grasp_model_free(nullptr); ht_target_model_free(nullptr);\n"
        "return ht_run(nullptr, nullptr, nullptr, 0, nullptr, &error); }"
    )
    script = "c++ -Werror all.cpp $(pkg-config --cflags --libs handtrace) && ./a.out"
    printed = run_checked("sh", "-c", script, cwd=tmp_path, env=environment).stdout
    assert printed == program("--version").stdout


def test_the_pages_program_gives_the_commands_results(lab, program, environment):
    (lab / "analyse.c").write_text(block("c"))
    run_checked("sh", "-ec", block("sh") + "./analyse", cwd=lab, env=environment)
    program(*"run my-study -o wanted --label parallax --window 60".split(), cwd=lab)
    assert results(lab / "results") == results(lab / "wanted") != {}


def test_the_example_tracks_clips_as_the_command_does(examples, program, tmp_path):
    program("simulate", "-o", tmp_path / "study", *SMALL_CLIPS)
    program("run", "study", "-o", "wanted", "--label", "parallax", cwd=tmp_path)
    run_checked(examples / "run_study", "study", "out", "parallax", cwd=tmp_path)
    assert results(tmp_path / "out") == results(tmp_path / "wanted")
    assert len(list((tmp_path / "out" / "tracks").iterdir())) == 4
    failed = run_checked(examples / "run_study", "study", "out", "paralax", cwd=tmp_path, expect=1)
    assert "'parallax'" in failed.stderr


@pytest.mark.parametrize("target, column", [("time", "time_to_grasp"), ("size", "predicted_size")])
def test_both_streaming_examples_agree_with_the_command(
    lab, program, examples, environment, target, column
):
    model = lab / f"{target}.json"
    samples = pd.read_csv(lab / "study" / "samples.csv", dtype=str)
    samples = samples[(samples.participant == samples.participant[0])]
    table = samples.to_csv(index=False)
    wanted = pd.read_csv(io.StringIO(program("grasp", "predict", model, input=table).stdout))
    is_ok = wanted.status == "ok"
    assert is_ok.sum() > 100

    script = EXAMPLES / "stream_grasp.py"
    lines = run_checked(sys.executable, script, model, input=table, env=environment).stdout
    in_python = pd.DataFrame(map(json.loads, lines.splitlines()))
    pd.testing.assert_frame_equal(in_python, wanted[in_python.columns], rtol=1e-12)
    assert column in in_python

    first = samples[samples.trial == samples.trial[0]]
    columns = run_checked(examples / "stream_grasp", model, input="").stdout.split()
    numbers = first[columns].to_csv(sep=" ", na_rep="nan", index=False, header=False)
    lines = run_checked(examples / "stream_grasp", model, input=numbers).stdout.splitlines()[1:]
    assert [line.split()[0] for line in lines] == list(wanted.status[: len(first)])
    in_c = pd.Series([line.split()[1].split("=")[1] for line in lines if "=" in line], dtype=object)
    expected = wanted[column][: len(first)][is_ok]
    assert list(in_c.astype(expected.dtype)) == pytest.approx(list(expected), rel=1e-8)


def test_the_pages_stream_foresees_the_grasp(lab, environment):
    code = block("python", "GraspStream")
    environment = environment | {"PYTHONPATH": str(EXAMPLES), "PYTHONDONTWRITEBYTECODE": "1"}
    printed = run_checked(sys.executable, "-c", code, cwd=lab, env=environment).stdout
    foreseen = pd.Series([float(line.split()[-1]) for line in printed.splitlines()])
    truth = pd.read_csv(lab / "study" / "trials.csv").grasp_time[0]
    assert foreseen.median() == pytest.approx(truth, abs=0.1)


AWKWARD_NAMES = ["01", "NA", "=Zoë", "1"]
LOADERS = {
    "pandas": (
        [sys.executable, "-c"],
        block("python", "def load")
        + "print(json.dumps([list(features.participant.unique()), features.maxVel.sum(),"
        "len(trials)]))",
    ),
    "R": (
        ["Rscript", "-e", "source(file('stdin'))"],
        block("r") + "cat(jsonlite::toJSON(list(unique(features$participant),"
        "sum(features$maxVel), nrow(trials)), auto_unbox = TRUE, digits = NA))",
    ),
}


@pytest.mark.parametrize("language", LOADERS)
def test_results_load_with_their_names_and_numbers(lab, program, tmp_path, language):
    study = shutil.copytree(lab / "my-study", tmp_path / "study")
    for path in study / "trials.csv", study / "samples.csv":
        table = pd.read_csv(path, dtype=str)
        table["participant"] = [AWKWARD_NAMES[code] for code in table.participant.factorize()[0]]
        table.to_csv(path, index=False)
    program("run", study, "-o", tmp_path / "results")
    command, code = LOADERS[language]
    words = command if language == "R" else [*command, code]
    printed = run_checked(*words, input=code, cwd=tmp_path, env=os.environ | {"LC_ALL": "C.UTF-8"})
    names, total, trials = json.loads(printed.stdout.splitlines()[-1])
    speeds = pd.read_csv(io.StringIO(program("features", lab / "my-study").stdout)).maxVel
    assert (names, total, trials) == (AWKWARD_NAMES, pytest.approx(speeds.sum(), rel=1e-12), 24)


def host(*words):
    return [sys.executable, ROOT / "tests" / "install" / "host.py", *map(str, words)]


def test_a_hosts_locale_and_threads_change_no_result(lab, program, environment, tmp_path):
    run_checked("localedef", "-i", "de_DE", "-f", "ISO-8859-1", tmp_path / "comma")
    german = environment | {
        "LOCPATH": str(tmp_path),
        "LC_ALL": "comma",
        "OPENBLAS_NUM_THREADS": "2",
    }
    folders = [tmp_path / name for name in "abc"]
    told = json.loads(run_checked(*host(lab / "my-study", *folders), env=german).stdout)
    assert told == {"decimal_point": ",", "errors": ["", "", ""], "steps_on_own_thread": True}
    program("run", lab / "my-study", "-o", tmp_path / "wanted", "--label", "parallax")
    assert all(results(folder) == results(tmp_path / "wanted") != {} for folder in folders)


def test_a_library_that_was_moved_alone_says_what_it_lacks(lab, libraries, tmp_path):
    shutil.copy(libraries / "libhandtrace.so.0", tmp_path)
    alone = os.environ | {"LD_LIBRARY_PATH": str(tmp_path)}
    told = json.loads(run_checked(*host(lab / "my-study", tmp_path / "out"), env=alone).stdout)
    assert "handtrace-runner is missing" in told["errors"][0]


def test_an_interrupt_ends_the_run_and_not_the_host(environment, tmp_path):
    # A study of samples that never come.
    os.mkfifo(tmp_path / "samples.csv")
    command = host(tmp_path / "samples.csv", tmp_path / "out")
    options = dict(env=environment, stdout=subprocess.PIPE, start_new_session=True)
    with subprocess.Popen(command, **options) as process, open(tmp_path / "samples.csv", "w"):
        os.killpg(process.pid, signal.SIGINT)
        (error,) = json.loads(process.communicate(timeout=60)[0])["errors"]
    assert "broke off (Interrupt)" in error
