"""The figures, the workbook and the methods paragraph, read back by other programs."""

import csv
import subprocess
from xml.etree import ElementTree

import cv2
import discs
import openpyxl
import pytest
from program import handtrace
from studies import QUICK, files_in, record, study_rows, table, write_study

NAMES = {"near": "=near <1>\x01", "far": "遠い & far"}


def awkward_study(folder):
    trials, samples = study_rows(participants=4, repeats=6)
    trials[0] += ["exclude", "size", "card"]
    for row in trials[1:]:
        row[2] = NAMES[row[2]]
        row += ["", "1.10", "12345678901234567"]
    trials[1][4] = "yes"
    lost = [row for row in samples if row[:2] == ["02", 1] and 0.3 < row[2] < 0.5]
    return write_study(folder, trials, [row for row in samples if row not in lost])


def run(study, out, *options):
    return handtrace("run", study, "-o", out, "--label", "target", *QUICK, *options)


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    return awkward_study(tmp_path_factory.mktemp("exports") / "study")


@pytest.fixture(scope="module")
def out(study):
    run(study, study.parent / "out", "--figures", "svg,pdf")
    return study.parent / "out"


def texts(svg):
    return ["".join(text.itertext()) for text in ElementTree.parse(svg).iterfind(".//{*}text")]


def test_every_chart_is_a_figure_with_its_legend_and_axes(out):
    figures = sorted((out / "figures").glob("*.svg"))
    charts = [svg for svg in figures if 'class="chart"' in svg.read_text()]
    assert len(charts) == (out / "report.html").read_text().count('class="chart"')
    words = texts(out / "figures/movements-speed-profiles.svg")
    assert "speed (units/s)" in words and "遠い & far (10 trials)" in words
    captions = (out / "figures/captions.txt").read_text().split("\n")
    assert all(svg.stem in captions and svg.with_suffix(".pdf").exists() for svg in figures)
    assert set(record(out)["files"]) == set(files_in(out)) - {"run.json"}


def test_a_chart_by_participant_does_not_get_the_conditions_legend(out):
    words = texts(out / "figures/scatter-t-sne-by-participant.svg")
    assert "Marked by participant" in words and "target" not in words


def test_a_bar_ends_at_its_score_on_the_drawn_scale(out):
    root = ElementTree.parse(out / "figures/scores.svg")
    ticks = {t.text: float(t.get("x")) for t in root.findall(".//*[@class='x-tick']")[:6]}
    bar = root.find(".//*[@class='bar']")
    share = float(bar.find("*[@class='value']").get("width").rstrip("%")) / 100
    end = float(bar.get("x")) + share * float(bar.get("width"))
    scores = [float(row["balanced_accuracy"]) for row in table(out / "scores.csv")]
    reading = (end - ticks["0"]) / (ticks["100"] - ticks["0"])
    assert any(reading == pytest.approx(score, abs=0.002) for score in scores)


def test_a_pdf_keeps_its_text_and_a_png_has_300_dpi(study, out, tmp_path):
    name = "figures/confusion-random-forest"
    pdf = subprocess.run(["pdftotext", out / f"{name}.pdf", "-"], capture_output=True, text=True)
    assert "=near <1>" in pdf.stdout
    handtrace("run", study, "-o", tmp_path, "--figures", "png")
    png = tmp_path / "figures/movements-paths.png"
    width = float(ElementTree.parse(out / "figures/movements-paths.svg").getroot().get("width"))
    picture = cv2.imread(str(png))
    assert picture.shape[1] == pytest.approx(width / 96 * 300, abs=1)
    assert picture[0, 0].min() == 255 and picture.min() < 60
    assert b"pHYs" + 2 * round(300 / 0.0254).to_bytes(4, "big") in png.read_bytes()
    handtrace("run", study, "-o", tmp_path)
    assert not (tmp_path / "figures").exists()


def test_the_workbook_holds_every_table_with_numbers_as_numbers(out):
    book = openpyxl.load_workbook(out / "results.xlsx")
    assert sorted(book.sheetnames) == sorted(path.stem for path in out.glob("*.csv"))
    for sheet in book:
        rows = list(csv.reader((out / f"{sheet.title}.csv").open()))
        assert [len(rows), rows[0]] == [sheet.max_row, [cell.value for cell in sheet[1]]]
    first = dict(zip(table(out / "features.csv")[0], book["features"][2]))
    for column, text in [("participant", "01"), ("card", "12345678901234567")]:
        assert first[column].value == text
    assert first["target"].data_type == "s" and first["target"].value.startswith("=near")
    assert (first["size"].value, first["size"].number_format) == (1.1, "0.00")
    assert first["maxVel"].value == float(table(out / "features.csv")[0]["maxVel"])


def test_the_same_run_gives_the_same_bytes(study, out, tmp_path):
    run(study, tmp_path, "--figures", "pdf,svg", "--threads", 1)
    assert files_in(tmp_path) == files_in(out)


def test_a_file_of_the_users_is_never_replaced(study, tmp_path):
    (tmp_path / "results.xlsx").write_text("mine")
    for _ in range(2):
        assert "results.xlsx is not written" in handtrace("run", study, "-o", tmp_path).stderr
    assert (tmp_path / "results.xlsx").read_text() == "mine"


def test_figures_in_a_folder_of_videos_are_not_taken_for_a_clip(tmp_path):
    discs.film(tmp_path / "clip.mkv")
    options = ["--point", discs.place(discs.upper), "--segment", "none"]
    handtrace("run", tmp_path / "clip.mkv", "-o", tmp_path, *options, "--figures", "png")
    (tmp_path / "samples.csv").unlink(missing_ok=True)
    handtrace("run", tmp_path, "-o", tmp_path / "again", *options)
    assert len(record(tmp_path / "again")["trials"]) == 1


def test_a_table_past_excels_limits_is_left_out_and_not_cut(tmp_path):
    trials, samples = study_rows(participants=3)
    trials[1][3] = "x" * 40000
    said = run(write_study(tmp_path / "study", trials, samples), tmp_path / "out").stderr
    assert "features.csv is left out of the workbook" in said
    assert "scores" in openpyxl.load_workbook(tmp_path / "out/results.xlsx").sheetnames


def test_the_methods_give_the_counts_and_cite_only_what_was_used(out):
    paragraph, references = (out / "methods.txt").read_text().split("\n\nReferences\n")
    assert f"handtrace {record(out)['version']}." in paragraph
    assert (
        "Of 24 trials, 2 were excluded (1 marked for exclusion beforehand and 1 with a long gap "
        "in the movement), leaving 22 trials from 4 participants." in paragraph
    )
    assert "20 trees" in paragraph and "4 folds" in paragraph
    assert all(line.split(",")[0] in paragraph for line in references.splitlines())
    assert "Cleveland" in references and "Savitzky" not in references


def test_the_methods_name_the_models_and_transforms_that_were_tried(study, tmp_path):
    run(study, tmp_path, "--models", "hmm,knn", "--permutations", 0, "--scatter-trials", 0)
    text = (tmp_path / "methods.txt").read_text()
    assert "a hidden Markov model (8 states" in text and "neighbours (k = 5)" in text
    assert "features were standardised." in text and "not tested against chance" in text


@pytest.mark.parametrize(
    "options, words",
    [
        ("--filter butterworth --cutoff 7.5 --order 4", ["order 4", "cut-off of 7.5 Hz"]),
        ("--filter savgol --window 100 --keep-spikes", ["11 samples", ". Gaps of", "Savitzky, A."]),
        ("--filter fir", ["21 taps", "100 ms was subtracted"]),
        ("--filter none --segment none", ["not smoothed", "Each whole trial"]),
    ],
)
def test_the_methods_follow_the_smoothing(study, tmp_path, options, words):
    handtrace("run", study, "-o", tmp_path, *options.split())
    text = (tmp_path / "methods.txt").read_text()
    assert (
        all(word in text for word in words)
        and "locally weighted" not in text
        and "classified" not in text
    )


def test_the_methods_count_the_participants_in_the_tests(tmp_path):
    trials, samples = study_rows(participants=5)
    trials[0].append("exclude")
    for row in trials[1:]:
        row.append("yes" if row[0] in ["01", "02"] and row[2] == "far" else "")
    run(write_study(tmp_path / "study", trials, samples), tmp_path, "--seed", 7, "--tune")
    text = (tmp_path / "methods.txt").read_text()
    assert "from 5 participants" in text and "(3 participants with the data" in text
    assert "Cohen's dz" in text and "seed was 7." in text and "svm-cost 1, 0.1, 10 × " in text


def test_grids_are_exported_and_simulated_figures_say_so(study, out, tmp_path):
    options = ["--transforms", "standard,minmax", "--test-share", 0.2, "--models", "knn,tree"]
    run(study, tmp_path, *options, "--simulated", "--figures", "svg", "--feature-set", "extended")
    figures = list((tmp_path / "figures").glob("*.svg"))
    assert all("(simulated data)" in " ".join(texts(svg)) for svg in figures)
    assert (tmp_path / "figures/captions.txt").read_text().count("(simulated data)") == len(figures)
    assert "simulated" not in (out / "figures/captions.txt").read_text()
    assert "minmax" in texts(tmp_path / "figures/scores-models-by-transforms.svg")
    assert "Transform" not in texts(tmp_path / "figures/scores-each-candidate.svg")
    split = ElementTree.parse(tmp_path / "figures/scores-beside-one-split-of-the-trials.svg")
    places = [(text.text, text.get("x")) for text in split.iterfind(".//{*}text")]
    scores = {x for text, x in places if text[0].isdigit() and text.endswith("%")}
    assert {x for text, x in places if text in ["One split", "By participant"]} == scores
    examples = [svg.name for svg in figures if svg.name.startswith("submovements")]
    assert sorted("near" in name for name in examples) == [False, False, True, True]


def test_a_cluster_option_needs_clusters(study, tmp_path):
    said = handtrace("run", study, "-o", tmp_path, "--cluster-radius", 5, expect=2).stderr
    assert "--cluster-radius does nothing without --clusters" in said
