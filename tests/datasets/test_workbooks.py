"""A workbook gives the result of the same table as CSV, or a message that names the cause."""

import datetime
import functools
import random
import struct
import zipfile

import pytest
import xlsxwriter
from openpyxl.utils.datetime import CALENDAR_MAC_1904
from program import handtrace
from studies import QUICK, as_csv, rows_of, study_rows, write_study
from workbooks import (
    bare_parts,
    openpyxl_book,
    save_parts,
    save_with_openpyxl,
    save_with_xlsxwriter,
)

WRITERS = {
    "openpyxl": save_with_openpyxl,
    "XlsxWriter": save_with_xlsxwriter,
    "inline strings": functools.partial(save_with_xlsxwriter, constant_memory=True),
}
SAMPLES = [["t", "x", "y"], [0, 1, 2], [0.01, 2, 3]]


@pytest.fixture
def study(tmp_path):
    """The samples of two participants, with no table of trials."""
    (tmp_path / "samples.csv").write_text(as_csv(study_rows()[1]))
    return tmp_path


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    trials, samples = study_rows()
    trials = [[1 if cell == 1 else cell for cell in row] for row in trials]
    return handtrace("features", write_study(tmp_path_factory.mktemp("s"), trials, samples)).stdout


def labels(study, count):
    """The first trial's cells in the columns c0, c1 and so on."""
    row = rows_of(handtrace("features", study).stdout)[0]
    return [row[f"c{i}"] for i in range(count)]


def label_header(count):
    return ["participant", "trial", *(f"c{i}" for i in range(count))]


def text_row(cells):
    return "<row>" + "".join(f'<c t="inlineStr"><is><t>{c}</t></is></c>' for c in cells) + "</row>"


def number_row(cells):
    return "<row>" + "".join(f"<c><v>{cell}</v></c>" for cell in cells) + "</row>"


@pytest.mark.parametrize("writer", WRITERS)
def test_a_study_of_workbooks_gives_the_same_features(tmp_path, clean, writer):
    for name, rows in zip(["Trials.XLSX", "samples.xlsx"], study_rows()):
        header = [f" {name.upper() if name == 't' else name}\u00a0" for name in rows[0]]
        rows = [["Pointing, second try"], [], header, *rows[1:3], [], *rows[3:]]
        WRITERS[writer](tmp_path / name, [["", *row] for row in rows])
    (tmp_path / "~$Trials.XLSX").write_bytes(b"\5owner")
    assert handtrace("features", tmp_path).stdout == clean
    assert "is open" in handtrace("features", tmp_path / "~$Trials.XLSX", expect=1).stderr


def test_a_workbook_of_features_gives_the_same_scores(tmp_path):
    draw = random.Random(1)
    rows = [["participant", "side", "a", "b"]]
    rows += [[i % 4, "LR"[i % 3 > 0], draw.gauss(i % 3, 1), draw.random()] for i in range(48)]
    (tmp_path / "in.csv").write_text(as_csv(rows))
    save_with_openpyxl(tmp_path / "in.xlsx", rows)
    for form in ("csv", "xlsx"):
        handtrace(
            "classify", tmp_path / f"in.{form}", "--label=side", "-o", tmp_path / form, *QUICK
        )
    for name in ("scores.csv", "predictions.csv"):
        assert (tmp_path / "xlsx" / name).read_text() == (tmp_path / "csv" / name).read_text()


@pytest.mark.parametrize("dates", ["from 1900", "from 1904", "as text"])
def test_formats_count_where_they_change_the_meaning(study, dates):
    cases = [
        (7, "000", "007"),
        (7, '"P"00', "P07"),
        (7, "\\S0", "S7"),
        (7.5, "00", "7.5"),
        (7, '0" ms"', "7"),
        (7, '"$"0', "7"),
        (1234.5678, "#,##0.0;[Red]-#,##0.0", "1234.5678"),
        (0.25, "0%", "0.25"),
        (0.000015, "0.00E+00", "1.5e-05"),
        (True, "General", "TRUE"),
        (False, "General", "FALSE"),
        ("#N/A", "General", ""),
        (datetime.date(2024, 2, 29), "mm-dd-yy", "2024-02-29"),
        (datetime.datetime(2024, 3, 1), "[$-407]d. mmmm", "2024-03-01"),
        (datetime.datetime(1999, 12, 31, 23, 59, 58, 125000), "h:mm", "1999-12-31 23:59:58.125"),
        (datetime.time(9, 30), "h:mm AM/PM", "09:30:00"),
        (1.5, "[h]:mm", "36:00:00"),
    ]
    book = openpyxl_book([label_header(len(cases)), [1, 1, *(case[0] for case in cases)]])
    book.iso_dates = dates == "as text"
    if dates == "from 1904":
        book.epoch = CALENDAR_MAC_1904
    for cell, code in zip(book.active[2], ["00", "General", *(case[1] for case in cases)]):
        cell.number_format = code
    book.save(study / "trials.xlsx")
    assert labels(study, len(cases)) == [case[2] for case in cases]


def test_cells_as_excel_stores_them(study):
    cases = {
        "<c><v>0.10000000000000001</v></c>": "0.1",
        "<c><v>-8.1999999999999993</v></c>": "-8.2",
        "<c><v>7.0000000000000007E-2</v></c>": "0.07",
        "<c><f>0.1+0.2</f><v>0.30000000000000004</v></c>": "0.3",
        "<c><v>0.12345678901234568</v></c>": "0.12345678901234568",
        "<c><v>1700000000.0000091</v></c>": "1700000000.0000091",
        "<c><v>1E-3</v></c>": "0.001",
        "<c><v>3.0</v></c>": "3",
        "<c><f>1-1</f><v>0</v></c>": "0",
        '<c s="9"/>': "",
        '<c t="str"><f>""</f><v></v></c>': "",
        '<c t="str"><f>A1</f><v>a &amp; b</v></c>': "a & b",
        '<c t="e"><f>1/0</f><v>#DIV/0!</v></c>': "#DIV/0!",
        '<c t="s"><v>0</v></c>': "left 手",
        '<c t="s"><v>1</v></c>': "",
        '<c t="s"><v>2</v></c>': "a\nb_x0041_",
        '<c t="inlineStr"><is><r><t>右</t></r><rPh><t>ミギ</t></rPh></is></c>': "右",
        '<c t="inlineStr"><is><t>1,2</t></is></c>': "1,2",
    }
    strings = "<si><r><rPr><b/></rPr><t>left </t></r> <r><t>手</t></r><rPh><t>テ</t></rPh></si>"
    strings += "<si><t/></si><si><t>a_x000D_\nb_x005F_x0041_</t></si>"
    row = text_row(["01", "1"]).replace("</row>", "".join(cases) + "</row>")
    parts = bare_parts(text_row(label_header(len(cases))) + row, strings=strings)
    save_parts(study / "trials.xlsx", parts)
    assert labels(study, len(cases)) == list(cases.values())


def test_a_merged_cell_holds_for_each_of_its_rows(study, clean):
    book = openpyxl_book([["A title"], *study_rows()[0]])
    for cells in ("A1:D1", "A3:A4", "A5:A6"):
        book.active.merge_cells(cells)
    book.save(study / "trials.xlsx")
    assert handtrace("features", study).stdout == clean
    book.active.unmerge_cells("A5:A6")
    book.save(study / "trials.xlsx")
    message = handtrace("features", study, expect=1).stderr
    assert "trials.xlsx, sheet 'Data': row 6 has no participant" in message


def test_the_sheet_is_found_or_asked_for(study, clean):
    trials = study_rows()[0]
    book = openpyxl_book([["About each trial"], ["participant", "who it was"]], "Notes")
    book.create_sheet("Empty")
    for title, rows in [("Old", trials[:2]), ("New", trials)]:
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(study / "trials.xlsx")
    assert "on sheet 'Old' or on 'New'" in handtrace("features", study, expect=1).stderr
    for state, title in [("hidden", "New"), ("veryHidden", "New"), ("visible", "Trials")]:
        book["Old"].sheet_state, sheet.title = state, title
        book.save(study / "trials.xlsx")
        assert handtrace("features", study).stdout == clean


def test_text_goes_before_a_workbook_unless_that_is_named(study):
    trials = study_rows()[0]
    save_with_openpyxl(study / "trials.xlsx", trials[:2])
    (study / "trials.csv").write_text(as_csv(trials))
    result = handtrace("features", study)
    assert len(rows_of(result.stdout)) == 4 and "trials.xlsx is not read" in result.stderr
    assert len(rows_of(handtrace("features", study / "trials.xlsx").stdout)) == 1


def test_a_formula_needs_its_result(tmp_path):
    path = tmp_path / "in.xlsx"
    save_with_openpyxl(path, [*SAMPLES, [0.02, "=B3+1", 4]])
    assert "row 4 has a formula" in handtrace("smooth", path, expect=1).stderr
    for result, expect in [(0, 1), (3, 0)]:
        with xlsxwriter.Workbook(path) as book:
            sheet = book.add_worksheet()
            sheet.write_row(0, 0, SAMPLES[0])
            sheet.write_row(1, 0, SAMPLES[1])
            sheet.write_formula("B2", "=1+2", None, result)
        output = handtrace("smooth", path, "--filter", "none", expect=expect).stdout
    assert rows_of(output)[0]["x"] == "3"


@pytest.mark.parametrize(
    "row, words",
    [
        ([0.02, datetime.date(2024, 5, 1), 3], "row 5: '2024-05-01' in column 'x'"),
        ([0.02, "#REF!", 3], "row 5: '#REF!'"),
        ([0.02, "1,234", 3], "row 5: '1,234' could hold"),
        ([0.02, 1, 3, "", "note"], "row 5 has 'note' beyond"),
        ([0, 1, 3], "row 5: time runs backward"),
        (["Average", 1, 3], "row 5: 'Average'"),
    ],
)
def test_messages_name_the_sheet_and_its_row(tmp_path, row, words):
    save_with_openpyxl(tmp_path / "in.xlsx", [*SAMPLES, [], row])
    message = handtrace("smooth", tmp_path / "in.xlsx", expect=1).stderr
    assert f"in.xlsx, sheet 'Data': {words}" in message


@pytest.mark.parametrize(
    "rows, words",
    [
        ("<row><c><v>0</v></c>", "damaged"),
        ('<row r="1"/>', "out of order"),
        ('<row><c r="B2"/><c r="A2"/></row>', "out of order"),
        ('<row><c r="XFE2"/></row>', "out of order"),
        ('<row><c t="s"><v>5</v></c></row>', "text is missing"),
        ("<a>" * 200, "nested"),
        (lambda: f'<row a="{"a" * 2**21}"/>', "longer than 1 MB"),
        (lambda: text_row(["a" * 2**21]), "limit of 1 MB"),
        (lambda: text_row(["a" * 2**19] * 3), "limit of 1 MB"),
        (lambda: " " * 30_000_000, "200 times its size"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_damaged_or_excessive_sheets_are_refused(tmp_path, rows, words):
    rows = rows() if callable(rows) else rows
    save_parts(tmp_path / "in.xlsx", bare_parts(text_row("txy") + rows))
    message = handtrace("smooth", tmp_path / "in.xlsx", expect=1).stderr
    assert "in.xlsx" in message and words in message


def test_damaged_archives_are_refused(tmp_path):
    path, parts = tmp_path / "in.xlsx", bare_parts(text_row("txy") + number_row([0, 777, 2]))
    save_parts(path, parts, zipfile.ZIP_STORED)
    whole = path.read_bytes()
    assert rows_of(handtrace("smooth", path, "--filter", "none").stdout)[0]["x"] == "777"
    for content, words in [
        (whole[:-40], "no complete zip"),
        (whole.replace(b"777", b"778"), "CRC"),
    ]:
        path.write_bytes(content)
        assert words in handtrace("smooth", path, expect=1).stderr

    sheet = parts["book/cells.xml"]
    save_parts(path, {**parts, "book/cells.xml": '<!DOCTYPE a [<!ENTITY b "c">]>' + sheet})
    assert "document type" in handtrace("smooth", path, expect=1).stderr
    save_parts(path, {"content.xml": "<a/>"})
    assert "no .xlsx workbook" in handtrace("smooth", path, expect=1).stderr

    save_parts(path, {**parts, "book/cells.xml": sheet.ljust(500_000)})
    path.write_bytes(path.read_bytes().replace(struct.pack("<I", 500_000), struct.pack("<I", 900)))
    assert "more than it declares" in handtrace("smooth", path, expect=1).stderr
