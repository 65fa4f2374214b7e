"""`target evaluate`, `train` and `predict` as a user meets them, on small simulated studies."""

import csv
import io
import json
import re
import select
import subprocess
from pathlib import Path

import numpy as np
import pytest
from scipy import stats
from scipy.spatial.transform import Rotation

from tests.support.program import PROGRAM, ROOT, handtrace

KEPT = Path(__file__).parent / "target-format1"
SMALL = ("--participants", 6, "--trials", 25, "--fps", 20)
FIXED = ("--target-window", "1.2,1.8")


def read(source):
    text = source.read_text() if isinstance(source, Path) else source
    return list(csv.DictReader(io.StringIO(text)))


def as_csv(rows):
    return "".join(",".join(cells) + "\n" for cells in [rows[0], *(row.values() for row in rows)])


def save(folder, trials, samples):
    folder.mkdir()
    (folder / "trials.csv").write_text(as_csv(trials))
    (folder / "samples.csv").write_text(as_csv(samples))
    return folder


def tables(study, count=1000):
    trials = read(study / "trials.csv")[:count]
    kept = {key(trial) for trial in trials}
    return trials, [row for row in read(study / "samples.csv") if key(row) in kept]


def key(row):
    return row["participant"], row["trial"]


def place(row, joint, parts="xyz"):
    return np.array([float(row[f"{joint}_{part}"]) for part in parts])


def simulate(folder, *options):
    handtrace("simulate", "--kind", "target", "-o", folder, *SMALL, *options)
    return folder


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("targets") / "study"
    return simulate(folder, "--targets", 4, "--hand-effect", 0, "--size-effect", 0)


@pytest.fixture(scope="module")
def results(study):
    handtrace("target", "evaluate", study, "-o", study.parent / "out", "--threads", 2)
    return study.parent / "out"


@pytest.fixture(scope="module")
def model(study):
    handtrace("target", "train", study, "-o", study.parent / "model.json", *FIXED)
    return study.parent / "model.json"


def test_the_planted_cue_is_found_and_no_other(study, results):
    scores = {row["cues"]: row for row in read(results / "scores.csv")}
    planted = zip(read(study / "planted.csv"), read(study / "trials.csv"))
    best = np.mean([truth["watched"] == trial["chosen"] for truth, trial in planted])
    assert len(scores) == 9
    assert best - 0.1 < float(scores["alignment"]["accuracy"]) < best + 0.03
    for cues, row in scores.items():
        assert (float(row["over_chance_low"]) > 1e-9) == ("alignment" in cues)
    curve = [row for row in read(results / "curves.csv") if row["cues"] == "alignment"]
    assert float(curve[0]["accuracy"]) < 0.45 and float(curve[-1]["accuracy"]) > 0.7
    page = (results / "report.html").read_text()
    assert "simulated" in page and "alignment_difference</text>" in page


def test_nothing_is_found_where_only_the_reach_tells(tmp_path):
    study = simulate(tmp_path / "s", "--head-effect", 0, "--hand-effect", 0, "--size-effect", 0)
    said = handtrace("target", "train", study, "-o", tmp_path / "m.json").stdout
    assert "not told clearly better" in said
    late = ("--target-window", "2.9,3.1")
    refused = handtrace("target", "train", study, "-o", tmp_path / "m.json", *late, expect=1)
    assert "ends before their selection" in refused.stderr


def test_cues_equal_the_papers_formulas(study, results):
    start, end = json.loads((results / "run.json").read_text())["window"]
    trials, samples = tables(study, 6)
    for trial in trials:
        rows = [row for row in samples if key(row) == key(trial)]
        rows = [row for row in rows if start - 1e-6 < float(row["t"]) < end - 1e-6]
        cues = [row for row in read(results / "cues.csv") if key(row) == key(trial)]
        assert len(cues) == sum(bool(trial[f"target{i}_radius"]) for i in range(1, 5))
        cosines, distances, score, n = [], [], 0, len(cues) // 2
        for row in rows:
            gaze = Rotation.from_quat(place(row, "head", ["qx", "qy", "qz", "qw"])).apply(
                [0, 0, -1]
            )
            targets = np.array([place(row, cue["target"]) for cue in cues])
            ways = targets - place(row, "head")
            cosines.append(ways @ gaze / np.linalg.norm(ways, axis=1))
            distances.append(np.linalg.norm(targets - place(row, "hand"), axis=1))
            rank = stats.rankdata(distances[-1], "min") - 1
            score = np.maximum(score + 0.05 * np.where(rank < n, n - rank, -0.9 * n), 0)
        truth = dict(alignment=np.mean(cosines, 0), distance=np.mean(distances, 0), score=score)
        for name, values in truth.items():
            assert [float(cue[name]) for cue in cues] == pytest.approx(values, abs=1e-9)


def test_intervals_equal_their_formulas(results):
    main, rows = read(results / "scores.csv")[0], read(results / "predictions.csv")
    users = np.array([row["participant"] for row in rows])
    assert len({(row["participant"], row["fold"]) for row in rows}) == 6
    assert all(float(row["window_end"]) + 0.2 <= float(row["selected_after"]) for row in rows)
    credit = np.array([float(row["credit"]) for row in rows])
    for name in "chance", "frequency":
        other = np.array([float(row[name]) for row in rows])
        gain, p, q = credit - other, credit.mean(), other.mean()
        plain = stats.norm.ppf(0.975) * np.sqrt((p * (1 - p) + q * (1 - q)) / len(rows))
        spread = max(stats.sem([gain[users == u].mean() for u in set(users)]), stats.sem(gain))
        assert float(main[f"over_{name}_trial_low"]) == pytest.approx(p - q - plain)
        assert float(main[f"over_{name}_high"]) == pytest.approx(
            p - q + stats.t.ppf(0.975, 5) * spread
        )


def test_numbering_threads_and_the_last_samples_change_nothing(study, results, tmp_path):
    trials, samples = tables(study)
    draw = np.random.default_rng(1)
    orders = {key(trial): [str(i) for i in draw.permutation(4) + 1] for trial in trials}
    ends = {key(trial): float(trial["selection_time"]) for trial in trials}
    for row in trials + samples:
        order = orders[key(row)]
        row.update(
            {
                f"target{order[int(c[6]) - 1]}{c[7:]}": v
                for c, v in row.items()
                if c.startswith("target")
            }
        )
        if "chosen" in row:
            row["chosen"] = order[int(row["chosen"]) - 1]
        elif float(row["t"]) > ends[key(row)] - 0.2 + 1e-6:
            row["head_x"] = "9"
    other = save(tmp_path / "s", trials, samples)
    handtrace("target", "evaluate", other, "-o", tmp_path / "o", "--threads", 1)
    for name in "scores.csv", "curves.csv", "rules.txt":
        assert (tmp_path / "o" / name).read_text() == (results / name).read_text()


def test_a_wrong_axis_is_noticed(model, tmp_path):
    unity = simulate(tmp_path / "s", "--forward", "+z", "--participants", 1)
    train = ("target", "train", unity, "-o", tmp_path / "m.json", *FIXED)
    answer = handtrace(*train).stdout
    assert "one participant" in answer and handtrace(*train, "--forward", "z").stdout == answer
    assert "give --forward +z" in handtrace(*train, "--forward", "-z", expect=1).stderr
    answers = handtrace("target", "predict", model, unity / "samples.csv", expect=1)
    assert "facing_away" in answers.stderr and ",ok," not in answers.stdout


@pytest.mark.parametrize("column", ["head_qw", "hand_z", "target2_y", "chosen"])
def test_a_missing_column_is_named(study, tmp_path, column):
    trials, samples = tables(study, 1)
    for row in trials + samples:
        row.pop(column, None)
    broken = save(tmp_path / "s", trials, samples)
    message = handtrace("target", "evaluate", broken, "-o", tmp_path / "o", expect=1).stderr
    assert column in message and "did you mean" not in message


def test_bad_trials_are_named_and_the_rest_is_used(study, tmp_path):
    trials, samples = tables(study, 30)
    samples[5].update(head_qx="0", head_qy="0", head_qz="0", head_qw="0")
    trials[1]["chosen"] = ""
    trials[2]["selection_time"] = "2900"
    trials[3]["target1_radius"] = ""
    broken = save(tmp_path / "s", trials, samples)
    result = handtrace("target", "train", broken, "-o", tmp_path / "m.json", *FIXED, expect=1)
    for cause in (
        "t = 0.25",
        "zero quaternion",
        "no target",
        "selection_time, 2900",
        "target1_radius",
    ):
        assert cause in result.stderr
    assert "of 26 trials" in result.stdout


def test_targets_counted_from_zero_stop_the_study(study, tmp_path):
    trials, samples = tables(study, 20)
    shifted = [dict(trial, chosen=str(int(trial["chosen"]) - 1)) for trial in trials]
    result = handtrace(
        "target", "evaluate", save(tmp_path / "s", shifted, samples), "-o", tmp_path / "o", expect=1
    )
    assert "chosen is '0'" in result.stderr and not result.stdout


def test_a_late_selection_time_yields_to_the_targets_going(study, tmp_path):
    trials, samples = tables(study, 12)
    late = [dict(list(trial.items())[:3], selection_time="3.5") for trial in trials]
    handtrace(
        "target", "evaluate", save(tmp_path / "s", late, samples), "-o", tmp_path / "o", *FIXED
    )
    found = [float(row["selected_after"]) for row in read(tmp_path / "o" / "predictions.csv")]
    assert found == pytest.approx([float(trial["selection_time"]) + 0.05 for trial in trials])


def test_the_stream_tells_new_people_and_reads_no_later_sample(model, tmp_path):
    new = simulate(
        tmp_path / "s", "--targets", 5, "--head-effect", 1, "--participants", 2, "--seed", 5
    )
    trials, samples = tables(new)
    answers = read(handtrace("target", "predict", model, input=as_csv(samples)).stdout)
    told = {key(row): row["predicted"] for row in answers if row["t"] == "2"}
    assert np.mean([told[key(trial)] == "target" + trial["chosen"] for trial in trials]) > 0.75
    for row in samples:
        if float(row["t"]) >= 1.8:
            row["head_x"] = "1"
    changed = read(handtrace("target", "predict", model, input=as_csv(samples)).stdout)
    assert changed != answers
    assert all(a == b for a, b in zip(answers, changed) if float(a["t"]) <= 1.8)


def test_absent_targets_written_as_zeros_equal_empty_cells(tmp_path):
    trials, samples = tables(simulate(tmp_path / "s", "--fewest-targets", 2, "--targets", 4), 60)
    trials = [{c: v for c, v in trial.items() if "radius" not in c} for trial in trials]
    zeros = [{c: v or "0" for c, v in row.items()} for row in samples]
    assert zeros != samples

    def outputs(name, rows):
        folder = save(tmp_path / name, trials, rows)
        told = handtrace("target", "train", folder, "-o", tmp_path / f"{name}.json", *FIXED)
        answers = handtrace("target", "predict", tmp_path / f"{name}.json", folder)
        notes = [text.count("0, 0, 0") for text in (told.stderr, answers.stderr)]
        return notes, (tmp_path / f"{name}.json").read_text(), answers.stdout

    assert outputs("zeros", zeros) == ([1, 1], *outputs("empty", samples)[1:])


def test_a_target_that_is_chosen_at_the_origin_is_there(study, tmp_path):
    trials, samples = tables(study, 60)

    def answers(name, first_target_x):
        """All is measured from the first target, which so stands still."""
        rows = [dict(row) for row in samples if row["target1_x"]]
        for row in rows:
            shift = dict(zip("xyz", place(row, "target1") - [first_target_x, 0, 0]))
            cells = {c: v for c, v in row.items() if v and re.search("_[xyz]$", c)}
            row.update({c: f"{float(v) - shift[c[-1]]:.6f}" for c, v in cells.items()})
        folder = save(tmp_path / name, trials, rows)
        handtrace("target", "train", folder, "-o", tmp_path / f"{name}.json", *FIXED)
        radii = ("--trials", folder / "trials.csv")
        told = handtrace("target", "predict", tmp_path / f"{name}.json", folder, *radii)
        return [row["predicted"] for row in read(told.stdout)]

    at_origin = answers("origin", 0)
    assert "target1" in at_origin and at_origin == answers("beside", 1)


def test_a_row_is_answered_before_the_next_arrives(study, model):
    command = [PROGRAM, "target", "predict", model]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0
    ) as live:
        live.stdin.write(as_csv(tables(study, 1)[1][:40]).encode())
        for _ in range(41):
            assert select.select([live.stdout], [], [], 60)[0]
            line = live.stdout.readline()
    assert b",ok," in line


def test_other_units_get_no_prediction(study, model):
    rows = tables(study, 2)[1]
    for row in rows:
        row.update(
            {
                c: str(float(v) * 100)
                for c, v in row.items()
                if v and re.search("_([xyz]|radius)$", c)
            }
        )
    result = handtrace("target", "predict", model, input=as_csv(rows), expect=1)
    assert "other_scale" in result.stderr and ",ok," not in result.stdout


def test_the_documented_tables_are_read_with_a_model_of_format_1(tmp_path):
    samples, trials = re.findall("```csv\n(.*?)```", (ROOT / "docs/targets.md").read_text(), re.S)
    example = save(tmp_path / "s", read(trials), read(samples))
    result = handtrace("target", "train", example, "-o", tmp_path / "m.json", expect=1)
    assert "only 1 of the trials can be used" in result.stderr
    predict = ("target", "predict", KEPT / "model.json", example / "samples.csv")
    assert "target1_radius" in handtrace(*predict, expect=1).stderr
    last = read(handtrace(*predict, "--trials", example / "trials.csv").stdout)[-1]
    assert (last["status"], last["predicted"]) == ("ok", "target1")
    assert float(last["p_target1"]) == pytest.approx(9.5 / 11)
