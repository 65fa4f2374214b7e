"""A folder includes only from rows above its own, and each public header compiles alone."""

import re
import subprocess

import pytest
from program import ROOT

ROWS = [
    ["core"],
    ["filters", "datasets", "src/stats", "src/subpaths", "src/plot"],
    ["src/video", "trackers", "classifiers", "src/geometry"],
    ["src/kinematics", "src/overlay"],
    ["src/predict", "src/simulate"],
    ["src/report"],
    ["src/pipeline"],
    ["src/review"],
    ["src/cli", "src/runner"],
]
ROW_OF = {folder: row for row, folders in enumerate(ROWS) for folder in folders}
FOLDER_OF = {folder.removeprefix("src/"): folder for folder in ROW_OF}


def test_every_source_folder_has_a_row():
    assert {f"src/{folder.name}" for folder in (ROOT / "src").iterdir()} <= set(ROW_OF)


def test_includes_follow_the_rows():
    includes = [
        (source, folder, FOLDER_OF.get(included))
        for folder in ROW_OF
        for source in (ROOT / folder).rglob("*")
        if source.suffix in (".c", ".h", ".cpp")
        for included in re.findall(r'#include "([^/"]+)/', source.read_text())
    ]
    assert includes
    assert not [
        (source, target)
        for source, folder, target in includes
        if target != folder and (target is None or ROW_OF[target] >= ROW_OF[folder])
    ]


@pytest.mark.parametrize("header", sorted((ROOT / "include").rglob("*.h")), ids=lambda h: h.name)
def test_public_header_compiles_alone(header):
    flags = ["-std=c11", "-Wall", "-Wpedantic", "-Werror", "-fsyntax-only", f"-I{ROOT}/include"]
    subprocess.run(["cc", *flags, "-x", "c", header], check=True)


PIPELINE_ROWS = [
    ["output", "clips"],
    ["trials"],
    ["tracking"],
    ["cameras"],
    ["measuring"],
    ["analysis", "grasp", "menu", "effort"],
    ["run", "target"],
    ["batch"],
]


def test_the_folders_of_the_pipeline_follow_rows_too():
    row_of = {folder: row for row, folders in enumerate(PIPELINE_ROWS) for folder in folders}
    includes = [
        (source, included)
        for source in (ROOT / "src/pipeline").glob("*/*.[ch]")
        for included in re.findall(r'#include "pipeline/(\w+)/', source.read_text())
        if included != source.parent.name
    ]
    assert includes
    assert not [pair for pair in includes if row_of[pair[1]] >= row_of[pair[0].parent.name]]
