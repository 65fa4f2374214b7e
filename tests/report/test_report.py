"""The page that the program writes agrees with the tables beside it."""

import csv
import re
import statistics
from xml.etree import ElementTree

import pytest
from program import handtrace


def rows_of(path):
    with open(path, newline="") as file:
        return list(csv.DictReader(file))


def text_of(node):
    return "".join(node.itertext())


def table_rows(page, kind):
    tables = [table for table in page.iter("table") if kind in table.get("class").split()]
    return [[text_of(cell) for cell in row] for table in tables for row in table.find("tbody")]


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    handtrace("simulate", "-o", folder / "study", "--samples-only", "--trials", 8, "--effect", 2)
    options = ["--label", "parallax", "--permutations", 39, "--trees", 20]
    printed = handtrace("run", folder / "study", "-o", folder / "out", *options).stdout
    return folder / "out", ElementTree.parse(folder / "out" / "report.html").getroot(), printed


def test_the_answer_is_printed_and_its_medians_are_those_of_the_features(results):
    out, page, printed = results
    assert text_of(page.find(".//h1")) == "study simulated"
    answer = page.find(".//section[@id='answer']")
    assert "can be told apart" in text_of(answer.find("h2"))
    assert all(text_of(node) in printed for node in answer.iter() if node.tag in ("h2", "p", "li"))

    pattern = r"\((\w+)\) is higher in “(.+?)” \(median (\S+).*? than in “(.+?)” \(([^ )]+)"
    claims = re.findall(pattern, text_of(answer))
    assert claims[0][0] == rows_of(out / "importance.csv")[0]["feature"]
    features = rows_of(out / "features.csv")
    for name, high, high_median, low, low_median in claims:
        for condition, stated in ((high, high_median), (low, low_median)):
            values = [float(row[name]) for row in features if row["parallax"] == condition]
            assert float(stated) == pytest.approx(statistics.median(values), rel=0.005)


def test_scores_and_importance_are_those_of_the_tables(results):
    out, page, _ = results
    for shown, row in zip(table_rows(page, "scores"), rows_of(out / "scores.csv"), strict=True):
        numbers = [float(number) / 100 for number in re.findall(r"([\d.]+)%", "".join(shown))]
        columns = ["balanced_accuracy", "balanced_low", "balanced_high", "chance"]
        columns += ["accuracy", "accuracy_low", "accuracy_high", "majority"]
        assert numbers == pytest.approx([float(row[column]) for column in columns], abs=0.00051)
    ranking = rows_of(out / "importance.csv")
    for shown, row in zip(table_rows(page, "importance"), ranking, strict=True):
        assert shown[0].startswith(row["feature"])
        if "unused" not in shown[-1]:
            assert float(shown[-2].split()[0]) == pytest.approx(float(row["importance"]), abs=6e-4)
            assert float(shown[-1]) == pytest.approx(float(row["impurity"]), abs=6e-4)


def test_other_groups_are_not_called_participants(results, tmp_path):
    options = ["--label", "parallax", "--group", "trial", "--permutations", 0, "--trees", 5]
    printed = handtrace("classify", results[0] / "features.csv", "-o", tmp_path, *options).stdout
    assert "On groups it had not seen" in printed and "the values of “trial”" in printed
    page = ElementTree.parse(tmp_path / "report.html").getroot()
    assert "whole groups held out" in text_of(page.find(".//section[@id='method']"))
    assert page.find(".//section[@id='movements']") is None
