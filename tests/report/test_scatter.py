"""The scatter plots show what embedding.csv holds, and that is what scikit-learn computes."""

import json
import re
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from program import handtrace
from sklearn.decomposition import PCA
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import scale

NAMES = list("abcde")


def planted(rows):
    """`d` and `b` tell the kinds apart, and `a` the participants."""
    table = pd.DataFrame(np.random.default_rng(1).normal(size=(rows, 5)), columns=NAMES)
    table = table.assign(participant=table.index // 2 % 3, kind=np.resize(["x", "<y>"], rows))
    is_x = table.kind == "x"
    return table.assign(
        a=table.a + 9 * table.participant, b=table.b + 2 * is_x, d=1000 * (table.d + 5 * is_x)
    )


def classify(folder, table, *options):
    table.to_csv(folder / "in.csv", index=False)
    quick = ["--label", "kind", "--permutations", 0, "--models", "forest", "--trees", 20]
    handtrace("classify", folder / "in.csv", "-o", folder / "out", *quick, *options)
    page = ElementTree.parse(folder / "out" / "report.html").getroot()
    path = folder / "out" / "embedding.csv"
    return page.find(".//section[@id='scatter']"), pd.read_csv(path) if path.exists() else None


def text_of(node):
    return "".join(node.itertext())


def read_marks(figure):
    """Each mark's place, read off the axes, with its colour and its shape."""
    group = figure.find(".//g[@class='marks']")
    size = float(re.search(r"[\d.]+", group.get("transform"))[0])
    marks = pd.DataFrame(
        [
            (float(x) * size, float(y) * size, path.get("stroke"), shape)
            for path in group
            for x, y, shape in re.findall(r"M([\d.]+) ([\d.]+)([^M]+)", path.get("d"))
        ],
        columns=["x", "y", "colour", "shape"],
    )
    for axis in "xy":
        ticks = figure.findall(f".//text[@class='{axis}-tick']")
        places, values = zip(*((float(tick.get(axis)), float(tick.text)) for tick in ticks))
        marks[axis] = np.polyval(np.polyfit(places, values, 1), marks[axis])
    return marks


@pytest.fixture(scope="module")
def usual(tmp_path_factory):
    folder, table = tmp_path_factory.mktemp("scatter"), planted(90)
    return table, *classify(folder, table), folder / "out"


def test_coordinates_and_stated_figures_are_right(usual):
    table, section, places, out = usual
    assert "embedding.csv" in json.loads((out / "run.json").read_text())["files"]
    assert list(places.condition) == list(table.kind)
    assert places[["feature_1", "feature_2"]].values == pytest.approx(table[["d", "b"]].values)
    scaled, peer = scale(table[NAMES]), PCA(2)
    assert abs(places[["pca_1", "pca_2"]].values) == pytest.approx(abs(peer.fit_transform(scaled)))
    for share in peer.explained_variance_ratio_:
        assert f"({share:.1%} of the variance)" in text_of(section)
    nearest = NearestNeighbors(n_neighbors=1).fit(scaled).kneighbors()[1][:, 0]
    same = np.mean(table.participant.values[nearest] == table.participant.values)
    assert f"same participant for {same:.1%} of trials ({29 / 89:.1%} by" in text_of(section)


def test_every_trial_has_a_mark_of_its_group_at_its_place(usual):
    _, section, places, _ = usual
    views = [(view, "condition") for view in ("feature", "pca", "lle", "tsne")]
    figures = section.findall(".//figure")
    for figure, (view, key) in zip(figures, [*views, ("tsne", "participant")], strict=True):
        marks, points = read_marks(figure), places[[f"{view}_1", f"{view}_2"]].values
        assert len(marks) == len(points)
        assert marks.colour.nunique() == marks["shape"].nunique() == places[key].nunique()
        misses = abs(marks[["x", "y"]].values[:, None] - points) / np.ptp(points, axis=0)
        for _, own in marks.groupby(["colour", "shape"]):
            by_group = pd.DataFrame(misses[own.index].max(axis=2).T).groupby(places[key]).min()
            assert by_group.max(axis=1).min() < 0.005


def test_a_sample_keeps_a_rare_class_and_is_the_same_on_any_threads(tmp_path):
    table = planted(200).assign(kind=lambda rows: rows.kind.where(rows.index >= 8, "rare"))
    section, places = classify(tmp_path, table, "--scatter-trials", 60, "--threads", 1)
    assert dict(places.condition.value_counts()) == {"x": 26, "<y>": 26, "rare": 8}
    assert list(places.condition) == list(table.kind[places.row - 1])
    assert "60 of 200" in text_of(section)
    assert places.equals(classify(tmp_path, table, "--scatter-trials", 60, "--threads", 3)[1])
    assert classify(tmp_path, table, "--scatter-trials", 0) == (None, None)


def test_what_is_not_drawn_is_counted(tmp_path):
    table = planted(90)
    table.loc[0, "d"], table.loc[[1, 2], "b"] = 1e9, np.nan
    figure = classify(tmp_path, table)[0].find(".//figure")
    assert len(read_marks(figure)) == 87
    assert "1 trial far outside" in text_of(figure) and "missing in 2 trials" in text_of(figure)


def test_small_tables_get_the_plots_that_they_can(tmp_path):
    section, places = classify(tmp_path, planted(6))
    assert len(section.findall(".//figure")) == 2 and "need 20 trials" in text_of(section)
    assert places.tsne_1.isna().all() and places.pca_2.notna().all()
    assert classify(tmp_path, planted(30).assign(a=1, b=1, c=1, e=1)) == (None, None)
