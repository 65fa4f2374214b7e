"""The commands, options, choices and defaults that the manual names are the program's."""

import re
from functools import cache

import pytest
from manual import PAGES, blocks, commands, spans, tables
from program import ROOT, handtrace
from studies import FAST

NUMBER = r"-?[\d.]*\d"


@cache
def helps():
    """Each command's help by its words, as ("grasp", "train"); the program's own has none."""
    found, waiting = {}, [()]
    while waiting:
        words = waiting.pop()
        found[words] = text = handtrace(*words, "--help", **FAST).stdout
        listed = re.search(r"(?s)\ncommands:\n(.*?)\n\n", text)
        waiting += [
            (*words, name) for name in re.findall(r"(?m)^  (\S+)", listed[1] if listed else "")
        ]
    for kind in choices(options_in(found["simulate",])["--kind"]):
        found["simulate",] += handtrace("simulate", "--kind", kind, "--help", **FAST).stdout
    return found


def options_in(text):
    """Each option's help, with its choices."""
    found = {"--help": "", "--version": ""}
    for name, about in re.findall(r"(?m)^  (--[\w-]+)(.*(?:\n {3,}.*)*)", text):
        found[name] = f"{found.get(name, '')}\n{about}"
    return found


def choices(about):
    return re.findall(r"(?m)^ {28}(\S+): ", about)


@cache
def options_of(words):
    """Of that command, or of all whose words begin so."""
    return options_in("\n".join(t for each, t in helps().items() if each[: len(words)] == words))


def faults_of_call(words):
    """`words` follow the program's name. They may name no command, or several as train|adapt."""
    command = ()
    while words and "\ncommands:\n" in helps()[command] and re.fullmatch(r"[a-z|]+", words[0]):
        named = [(*command, name) for name in words.pop(0).split("|")]
        if unknown := [each for each in named if each not in helps()]:
            return [f"no command {each}" for each in unknown]
        if len(named) > 1:
            break
        command = named[0]
    faults, known = [], options_of(command)
    for name, value in re.findall(r"(?<![\w-])(--[a-z][\w-]*)(?: ([a-z][\w-]*))?", " ".join(words)):
        if name not in known:
            faults.append(f"no option {name}")
        elif value and choices(known[name]) and value not in choices(known[name]):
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
    if first.startswith("--") or (first,) in helps():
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
        listed |= {(first,), *((first, verb) for verb in verbs.split("|"))}
    assert set(helps()) - listed == {()}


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

    def differs(name, value):
        true = re.findall(rf"\(default\s+({NUMBER})\)", options_of(())[name])
        return true and value not in map(float, true)

    assert len(stated) > 30 and not [each for each in stated if differs(*each[1:])]
