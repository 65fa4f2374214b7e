"""The commands, options, choices and defaults that the manual names are the program's."""

import re
from functools import cache

import pytest
from commands import every_command, help_of, options_of, verbs_of
from manual import PAGES, blocks, commands, spans, tables
from program import ROOT

NUMBER = r"-?[\d.]*\d"


def commands_under(parent):
    return [
        command for command in every_command() if f"{command} ".startswith(f"{parent} ".lstrip())
    ]


@cache
def options_under(parent):
    """Each option of that command, or of all that begin so, with its choices."""
    found = {"--help": [], "--version": []}
    for command in commands_under(parent):
        for name, choices in options_of(command).items():
            found[name] = found.get(name, []) + choices
    return found


def faults_of_call(words):
    """`words` follow the program's name. They may name no command, or several as train|adapt."""
    command = ""
    while words and verbs_of(command) and re.fullmatch(r"[a-z|]+", words[0]):
        named = words.pop(0).split("|")
        if unknown := set(named) - {*verbs_of(command), "help"}:
            return [f"no command {command} {verb}" for verb in unknown]
        if len(named) > 1:
            break
        if named != ["help"]:
            command = f"{command} {named[0]}".strip()
    faults, known, text = [], options_under(command), " ".join(words)
    for name, value in re.findall(r"(?<![\w-])(--[a-z][\w-]*)(?: ([a-z][\w-]*)(?![\w,+-]))?", text):
        if name not in known:
            faults.append(f"no option {name}")
        elif value and known[name] and value not in known[name] + ["all"]:
            faults.append(f"no choice {value} of {name}")
    return faults


def faults_of_dev(verb="build", name="", *_):
    if verb.islower() and not re.search(rf"(?m)^{verb}\)$", (ROOT / "dev").read_text()):
        return [f"no ./dev {verb}"]
    script = {"bench": f"bench/bench_{name}.py", "fuzz": f"tests/fuzz/fuzz_{name}.c"}.get(verb)
    return [f"no {script}"] if script and name.islower() and not (ROOT / script).exists() else []


def faults_of(span):
    first, *rest = span.partition(" #")[0].split() or [""]
    if first == "./dev":
        return faults_of_dev(*rest)
    if first in ("handtrace", "build/handtrace"):
        return faults_of_call(rest)
    if first.startswith("--") or first in verbs_of(""):
        return faults_of_call([first, *rest])
    return []


@pytest.mark.parametrize("page", PAGES)
def test_what_the_page_names_exists(page):
    shown = [command for block in blocks(page, "sh") for command, _ in commands(block)]
    assert not [(span, fault) for span in spans(page) + shown for fault in faults_of(span)]


@pytest.mark.parametrize(
    "span",
    [
        "handtrace trak clip.mp4",
        "grasp train|forget",
        "--no-such-option N",
        "probe VIDEO --label COL",
        "--filter magic",
        "./dev bench nothing",
        "./dev polish",
    ],
)
def test_a_wrong_name_is_found(span):
    assert len(faults_of(span)) == 1


def test_the_page_of_commands_lists_them_all():
    listed = set()
    for span in spans("commands"):
        first, verbs, *_ = span.split() + [""]
        listed |= {first, *(f"{first} {verb}" for verb in verbs.split("|"))}
    assert {command.partition(" --kind")[0] for command in every_command()} <= listed


def test_defaults_in_tables_are_those_of_the_help():
    stated = [
        (page, option[1], float(row[table[0].index("default")]))
        for page in PAGES
        for table in tables(page)
        if "default" in table[0]
        for row in table[1:]
        if (option := re.fullmatch(r"`(--[\w-]+)[^`]*`", row[0]))
        and re.fullmatch(NUMBER, row[table[0].index("default")])
    ]

    helps = "".join(map(help_of, every_command()))

    def differs(name, value):
        about = " ".join(re.findall(rf"(?m)^  {name} .*(?:\n {{3,}}.*)*", helps))
        true = re.findall(rf"\(default\s+({NUMBER})\)", about)
        return true and value not in map(float, true)

    assert len(stated) > 30 and not [each for each in stated if differs(*each[1:])]
