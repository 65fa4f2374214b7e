"""--clusters on planted corridors, and against the distances and grouping in plain NumPy."""

import os

import numpy as np
import pandas as pd
import pytest
from planted_paths import CORRIDORS, group_segments, write_paths
from program import handtrace, shared
from studies import FAST, record


def cluster(folder, axes, *options, scale=1, **more):
    write_paths(folder, 100, axes, scale)
    plain = ["--segment", "none", "--filter", "none", "--factors", "route"]
    handtrace("run", folder, "-o", folder / "out", "--clusters", *plain, *options, **more)
    return folder / "out"


@pytest.mark.parametrize("axes", [2, 3])
def test_the_planted_corridors_are_found_in_any_unit(tmp_path, axes):
    out = cluster(tmp_path / "mm", axes)
    shares = pd.read_csv(out / "cluster_shares.csv").pivot_table("share", "cluster", "level")
    lines = pd.read_csv(out / "clusters.csv")
    assert (shares.values[2:] <= 0.3).all() and "cluster_shares.csv" in record(out)["files"]
    for route, corridor in CORRIDORS.items():
        own = shares[route].idxmax()
        assert shares[route][own] >= 0.8 and shares.drop(columns=route).loc[own].max() <= 0.05
        start, step = corridor[0, :axes], np.diff(corridor, axis=0)[0, :axes]
        offsets = lines[lines.cluster == own][list("xyz"[:axes])].to_numpy() - start
        along = offsets @ step / (step @ step)
        assert along[0] < 0.1 and along[-1] > 0.8
        inside = (along > 0) & (along < 1)
        assert np.linalg.norm(offsets - along[:, None] * step, axis=1)[inside].max() < 5
    metres = pd.read_csv(cluster(tmp_path / "m", axes, scale=0.001) / "clusters.csv")
    assert list(metres.trials) == list(lines.trials)
    assert 1000 * metres.x.values == pytest.approx(lines.x.values, abs=0.01)


@pytest.mark.parametrize("axes,radius,isa", [(2, 45, "baseline"), (3, 70, "avx2"), (3, 25, "")])
def test_grouping_agrees_with_the_formula(tmp_path, axes, radius, isa):
    options = ["--cluster-radius", radius, "--cluster-trials", 4]
    out = cluster(tmp_path / "study", axes, *options, env={**os.environ, "HANDTRACE_ISA": isa})
    table = pd.read_csv(out / "cluster_segments.csv")
    table["truth"] = group_segments(table, radius, 4)
    kept = table.dropna(subset="cluster")
    sizes = table.groupby("truth").trial.transform("nunique")
    assert kept.cluster.nunique() >= 2 and (sizes[kept.index] >= 4).all()
    assert table.cluster[sizes >= 10].notna().all()
    for _, members in kept.groupby("cluster"):
        assert list(members.index) == list(table.index[table.truth == members.truth.iloc[0]])


def test_choices_to_the_left_and_to_the_right_are_not_chained_together(tmp_path):
    handtrace("run", shared("studies/mouse-choices"), "-o", tmp_path, "--clusters", **FAST)
    ends = pd.read_csv(tmp_path / "clusters.csv").groupby("cluster").last()
    assert min(ends.x[:2]) < -400 and max(ends.x[:2]) > 400 and ends.trials[2] > 300


def test_a_detail_larger_than_the_paths_finds_nothing_and_says_so(tmp_path):
    out = cluster(tmp_path / "study", 2, "--cluster-detail", 1e5)
    assert pd.read_csv(out / "clusters.csv").empty
    assert "lower --cluster-detail" in (out / "report.html").read_text()
