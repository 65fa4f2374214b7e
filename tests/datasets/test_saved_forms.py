"""A table as people save it gives the result of a clean one, or a message that names the cause."""

import gzip
import re

import pytest
from program import handtrace
from studies import as_csv, rows_of, study_rows, write_study


def with_header(change):
    return lambda text: "\n".join([change(text.split("\n", 1)[0]), text.split("\n", 1)[1]])


def quote_all(text):
    return "".join('"' + line.replace(",", '","') + '"\n' for line in text.splitlines())


FORMS = {
    "semicolons, decimal commas": lambda text: text.replace(",", ";").replace(".", ","),
    "semicolons, decimal points": lambda text: text.replace(",", ";"),
    "tabs": lambda text: text.replace(",", "\t"),
    "tabs, decimal commas": lambda text: text.replace(",", "\t").replace(".", ","),
    "quoted decimal commas": lambda text: quote_all(text).replace(".", ","),
    "byte-order mark, CR LF": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "CR, no last line end": lambda text: text.rstrip("\n").replace("\n", "\r"),
    "capitals": with_header(lambda head: re.sub(r"\b(participant|trial|t|x|y)\b", upper, head)),
    "spaces": lambda text: text.replace(",", "\u00a0, "),
    "blank rows": lambda text: text.replace("\n", "\n\n,,,\n"),
    "titles": lambda text: 'Pointing, the "second" trial\nparticipant,all\n\n' + text,
    "trailing delimiters": lambda text: text.replace("\n", ",,\n"),
    "NA": lambda text: text.replace(",\n", ",NA\n"),
    "index column": lambda text: "".join(
        f"{i or ''},{line}\n" for i, line in enumerate(text.splitlines())
    ),
    "header again": lambda text: text + text.split("\n")[0],
}


def upper(match):
    return match[0].upper()


@pytest.fixture
def study(tmp_path):
    return write_study(tmp_path / "study", *study_rows())


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    return handtrace("features", write_study(tmp_path_factory.mktemp("s"), *study_rows())).stdout


def test_the_clean_result_keeps_names_as_text(clean):
    rows = rows_of(clean)
    assert [row["participant"] for row in rows] == ["01", "01", "02", "02"]
    assert [row["weight"] for row in rows] == ["", "1.0"] * 2
    assert [float(row["trajDist"]) for row in rows] == pytest.approx([202, 103, 203, 104], rel=0.02)


@pytest.mark.parametrize("form", FORMS)
def test_form_gives_the_same_features(study, clean, form):
    for path in study.iterdir():
        path.write_bytes(FORMS[form](path.read_text()).encode())
    assert handtrace("features", study).stdout == clean


def test_gzip_and_interleaved_trials_give_the_same_features(study, clean):
    header, *rows = study_rows()[1]
    packed = gzip.compress(as_csv([header, *sorted(rows, key=lambda row: row[2])]).encode())
    (study / "samples.csv.gz").write_bytes(packed)
    assert "keep only one" in handtrace("features", study, expect=1).stderr
    (study / "samples.csv").unlink()
    assert handtrace("features", study).stdout == clean
    (study / "samples.csv.gz").write_bytes(packed[:-30])
    assert "cut off" in handtrace("features", study, expect=1).stderr


@pytest.mark.parametrize(
    "content, words",
    [
        (b"", ["no header"]),
        (b"0,1,2\n1,2,3\n", ["no header"]),
        (b"t,x,y\n", ["no rows"]),
        (b"time,x,y\n0,1,2\n", ["no column 't'", "time, x, y"]),
        (b"t,x,y,X\n0,1,2,3\n", ["two columns", "'X'"]),
        (b"t,x,y\n0,1,2\n1,2\n", ["line 3", "2 of the header's 3"]),
        (b"t,x,y\n0,5,1,5,2,5\n", ["line 2", "beyond", "quotes"]),
        (b"t,x,y\r\n0,1,2\r\n\r\n1,2px,3\r\n", ["line 4", "'2px'", "column 'x'"]),
        (b"t,x,y\n0,inf,2\n", ["line 2", "'inf'"]),
        (b"t;x;y\n0,5;1.234;2\n", ["line 2", "'1.234'", "thousands"]),
        ("t;x;y\n0;\u22121.234;2\n".encode(), ["line 2", "thousands"]),
        (b"t\tx\ty\n0\t1,234\t2\n", ["line 2", "'1,234'", "thousands"]),
        (b't,x,y\n0,"1,2\n1,2,3\n', ["line 2", "quote"]),
        (b"t,x,y\n0,1,2\n2,1,2\n1,1,2\n", ["line 4", "backward"]),
        (b"t,x,y\n0,1,2\n,1,2\n", ["line 3", "no time"]),
        (b"trial,t,x,y\n1,0,1,2\n,1,1,2\n", ["line 3", "fill in"]),
        (b"participant,trial,t,x,y\na,1,0,1,2\nTotal,1,0,1,2\n\n", ["line 3", "summary"]),
        (b"frame,t,x,y\n0,0,1,2\n1,1,1,2\nSUM,1,2,4\n", ["line 4", "'Sum'"]),
        (b"t,a_x,a_y,b_x,b_y\n0,1,2,3,4\n", ["--joint one of a, b"]),
        ("t,x,y,é\n0,1,2,3\n".encode("latin-1"), ["line 1", "CSV UTF-8"]),
        ("t,x,y\n0,1,2\n".encode("utf-16"), ["line 1", "CSV UTF-8"]),
        (b"PK\3\4\0\0", ["workbook", "CSV UTF-8"]),
        (b"\xd0\xcf\x11\xe0\0", [".xls", "password"]),
        (b"t,x,y\n" + b"1" * 2**21, ["line 2", "limit"]),
    ],
    ids=lambda value: value[-1] if isinstance(value, list) else "",
)
def test_unusable_samples_are_refused_with_the_cause(tmp_path, content, words):
    (tmp_path / "in.csv").write_bytes(content)
    result = handtrace("smooth", tmp_path / "in.csv", expect=1)
    assert all(word in result.stderr for word in ["in.csv", *words]), result.stderr
    assert not result.stdout


def test_missing_positions_stay_missing_and_the_joint_is_chosen(tmp_path):
    lines = [f"{i / 100},0,0,{i},{'NaN' if 10 <= i < 30 else 5}," for i in range(40)]
    header = "t,wrist_x,wrist_y,Index Tip X,Index Tip Y,Index Tip Z"
    (tmp_path / "in.csv").write_text("\n".join([header, *lines]))
    rows = rows_of(handtrace("smooth", tmp_path / "in.csv").stdout)
    assert [row["status"] for row in rows] == ["ok"] * 10 + ["lost"] * 20 + ["ok"] * 10
    assert rows[20]["index_tip_x"] == "" and "index_tip_z" not in rows[0]
    assert float(rows[5]["speed"]) == pytest.approx(100)
    rows = rows_of(handtrace("smooth", tmp_path / "in.csv", "--joint", "wrist").stdout)
    assert {row["wrist_x"] for row in rows} == {"0"}


def test_a_participant_may_be_called_sum(tmp_path):
    (tmp_path / "in.csv").write_text("participant,t,x,y\nLee,0,1,2\nSum,0,1,2\nSum,1,2,2\n")
    rows = rows_of(handtrace("smooth", tmp_path / "in.csv").stdout)
    assert [row["participant"] for row in rows] == ["Lee", "Sum", "Sum"]


def test_a_unicode_minus_is_a_minus(tmp_path):
    (tmp_path / "in.csv").write_text("t;x;y\n0;\u22121,5;+2\n")
    (row,) = rows_of(handtrace("smooth", tmp_path / "in.csv", "--filter", "none").stdout)
    assert (row["x"], row["y"]) == ("-1.5", "2")
