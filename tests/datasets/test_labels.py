"""Labels stay text in every result, whatever their script and whatever they look like."""

import csv
from html.parser import HTMLParser

import pytest
from program import handtrace
from studies import QUICK, as_csv, record, study_rows
from workbooks import save_with_xlsxwriter

NAMES = {"near": '=1+1 "近い" &amp;', "far": "<b>بعيد</b></svg><!--"}
COLUMN = "@<i>цель"


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.text, self.chart_text, self.charts_open = set(), "", "", 0
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.charts_open += tag == "svg"

    def handle_endtag(self, tag):
        self.charts_open -= tag == "svg"

    def handle_data(self, data):
        self.text += data
        self.chart_text += data if self.charts_open else ""


@pytest.mark.parametrize("form", ["csv", "xlsx"])
def test_labels_stay_text(tmp_path, form):
    trials, samples = study_rows(participants=4, repeats=4)
    trials[0][2] = COLUMN
    for row in trials[1:]:
        row[2] = NAMES[row[2]]
    for row in trials[1:] + samples[1:]:
        row[0] = row[0].replace("04", "+<u>手")
    trials = [row + [cell] for row, cell in zip(trials, ["exclude", *[""] * 15, "<u>late"])]
    (tmp_path / "samples.csv").write_text(as_csv(samples))
    if form == "csv":
        (tmp_path / "trials.csv").write_text(as_csv(trials))
    else:
        save_with_xlsxwriter(tmp_path / "trials.xlsx", trials)
    out, again = tmp_path / "out", tmp_path / "again"
    handtrace("run", tmp_path, "-o", out, "--label", COLUMN, *QUICK)

    page = Page((out / "report.html").read_text())
    assert not page.tags & {"i", "u"} and page.charts_open == 0
    assert not [
        name for name in [*NAMES.values(), COLUMN, "+<u>手", "<u>late"] if name not in page.text
    ]
    assert all(name[:6] in page.chart_text for name in NAMES.values())
    assert set(record(out)["counts_by_condition"]) == set(NAMES.values())

    tables = [csv.reader(path.read_text().splitlines()) for path in out.glob("*.csv")]
    cells = {cell for rows in tables for row in rows for cell in row}
    assert {"01", "'" + NAMES["near"], NAMES["far"], "'" + COLUMN, "'+<u>手"} <= cells
    assert not [cell for cell in cells if cell.startswith(("=", "+", "@"))]

    handtrace("classify", out / "features.csv", "-o", again, "--label", COLUMN, *QUICK)
    assert (again / "confusion.csv").read_text() == (out / "confusion.csv").read_text()


def test_a_workbooks_lines_are_called_rows(tmp_path):
    rows = [["side", "size"], *[[["left", "right"][i % 2], i] for i in range(12)], ["", 3]]
    save_with_xlsxwriter(tmp_path / "table.xlsx", rows)
    result = handtrace("classify", tmp_path / "table.xlsx", "-o", tmp_path / "out", "--label=side")
    assert "the trial at row 14 is left out" in result.stderr
    assert "row 14" in (tmp_path / "out" / "report.html").read_text()
