"""`grasp evaluate` finds only what was planted, and its scores follow from its tables."""

import csv
import shutil
from xml.etree import ElementTree

import numpy as np
import pytest
from program import handtrace
from scipy import stats
from studies import record, table

QUICK = ["--model", "linear", "--scatter-trials", 0, "--copies", 0]
BARE = [*QUICK, "--skip-intervals", "--adapt-sizes", "none", "--splits", "user"]


def simulate(folder, *options):
    handtrace("simulate", "--kind", "grasp", "-o", folder, "--fps", 40, *options)
    return folder


def evaluate(study, out, target, *options, expect=0):
    return handtrace(
        "grasp", "evaluate", study, "--target", target, "-o", out, *options, expect=expect
    )


def write_rows(path, rows):
    with open(path, "w", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)


def relabelled(study, folder, change):
    """A copy of the study, with `change(index, row)` merged into each trial."""
    shutil.copytree(study, folder)
    rows = table(study / "trials.csv")
    write_rows(folder / "trials.csv", [{**row, **change(i, row)} for i, row in enumerate(rows)])
    return folder


def where(rows, **wanted):
    return [row for row in rows if all(row[name] == value for name, value in wanted.items())]


def column(rows, name):
    return np.array([float(row[name]) for row in rows])


def errors(rows, kind="predicted"):
    return abs(column(rows, f"{kind}_time_to_grasp") - column(rows, "true_time_to_grasp"))


def page_of(out):
    return ElementTree.parse(out / "report.html").getroot()


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    return simulate(
        tmp_path_factory.mktemp("grasps") / "study", "--participants", 4, "--trials", 12
    )


@pytest.fixture(scope="module")
def timed(study):
    out = study.parent / "timed"
    evaluate(study, out, "time", *QUICK, "--scatter-trials", 30, "--figures", "svg", "--threads", 2)
    return out, table(out / "scores.csv"), table(out / "predictions.csv")


def test_the_time_to_grasp_is_recovered_and_said_to_be_simulated(timed):
    out, scores, _ = timed
    assert [row["split"] for row in scores] == ["user", "trial"]
    assert all(float(row["mae"]) < 0.6 * float(row["baseline"]) for row in scores)
    headline = page_of(out).find(".//section[@id='answer']/h2").text
    assert headline.startswith("In simulated data, for new users, the time to grasp is predicted")
    files = {str(path.relative_to(out)) for path in out.rglob("*") if path.is_file()}
    assert files == {*record(out)["files"], "run.json"}
    assert "figures/curves-by-time-to-go.svg" in files


def test_scores_follow_from_the_predictions_and_the_trials(study, timed):
    _, scores, predictions = timed
    trials = {(row["participant"], row["trial"]): row for row in table(study / "trials.csv")}
    for score in scores:
        rows = where(predictions, split=score["split"])
        own = [trials[row["participant"], row["trial"]] for row in rows]
        times, grasps = column(rows, "t"), column(own, "grasp_time")
        assert column(rows, "true_time_to_grasp") == pytest.approx(grasps - times, abs=1e-6)
        counts = (column(own, "onset_time") <= times) & (times <= grasps)
        rows = [row for row, counted in zip(rows, counts) if counted]
        truth = column(rows, "true_time_to_grasp")
        low, high = column(rows, "low_time_to_grasp"), column(rows, "high_time_to_grasp")
        assert int(score["windows"]) == len(rows)
        assert float(score["mae"]) == pytest.approx(errors(rows).mean())
        assert float(score["baseline"]) == pytest.approx(errors(rows, "baseline").mean())
        assert float(score["coverage"]) == pytest.approx(np.mean((low <= truth) & (truth <= high)))
        assert float(score["interval_width"]) == pytest.approx(np.mean(high - low))
        is_first = column(rows, "fold") == 1
        medians = column(rows, "baseline_time_to_grasp")[is_first]
        assert medians == pytest.approx(np.median(truth[~is_first]))


def test_the_gain_is_a_t_interval_over_users_and_curves_are_means_by_bin(timed):
    out, scores, predictions = timed
    rows = where(predictions, split="user", in_reach="1")
    users = [where(rows, participant=name) for name in {row["participant"] for row in rows}]
    gains = [errors(own, "baseline").mean() - errors(own).mean() for own in users]
    interval = stats.t.interval(0.95, len(gains) - 1, np.mean(gains), stats.sem(gains))
    assert (float(scores[0]["gain_low"]), float(scores[0]["gain_high"])) == pytest.approx(interval)
    rows = where(predictions, split="user")
    to_go = column(rows, "time_to_go")
    curve = where(table(out / "curves.csv"), split="user", curve="time_to_go")
    assert column(curve, "windows").sum() == len(rows)
    for point in curve:
        inside = (float(point["from"]) <= to_go) & (to_go < float(point["to"]))
        assert float(point["mae"]) == pytest.approx(errors(rows)[inside].mean())


def test_adaptation_is_scored_on_other_trials_than_it_learned_from(timed):
    out, _, predictions = timed
    steps = table(out / "adaptation.csv")
    learned, scored = (
        where(predictions, adaptation=role, in_reach="1") for role in ("learned", "scored")
    )
    names = [{(row["participant"], row["trial"]) for row in rows} for rows in (learned, scored)]
    assert names[0] and not names[0] & names[1]
    assert [row["adapt_windows"] for row in steps] == ["0", "50", "150", "250"]
    assert {int(row["windows"]) for row in steps} == {len(scored)}
    assert column(steps, "unadapted") == pytest.approx(errors(scored).mean())
    assert len(set(column(steps, "mae")[:3])) == 3 and steps[1]["windows_learned"] == "50"


def test_adaptation_learns_a_users_own_lag(study, tmp_path):
    def lag(_, row):
        return {"grasp_time": float(row["grasp_time"]) - 0.25 * (row["participant"] < "p03")}

    lagging = relabelled(study, tmp_path / "study", lag)
    evaluate(lagging, tmp_path / "out", "time", *BARE, "--adapt-sizes", 50)
    before, after = column(table(tmp_path / "out" / "adaptation.csv"), "mae")
    assert after < 0.8 * before


def test_any_number_of_threads_gives_the_same_files(study, timed, tmp_path):
    options = ["--scatter-trials", 30, "--figures", "svg", "--threads", 1]
    evaluate(study, tmp_path, "time", *QUICK, *options)
    for name in ["run.json", *record(tmp_path)["files"]]:
        assert (tmp_path / name).read_bytes() == (timed[0] / name).read_bytes(), name


def test_each_split_keeps_its_unit_whole(study, tmp_path):
    options = ["--splits", "user,trial,session,object", "--group-folds", 3]
    evaluate(study, tmp_path, "distance", *BARE, *options)
    trials = {(row["participant"], row["trial"]): row for row in table(study / "trials.csv")}
    predictions = table(tmp_path / "predictions.csv")
    units = {"user": ["participant"], "trial": ["participant", "trial"]}
    for split, fold_count in {"user": 3, "trial": 4, "session": 2, "object": 3}.items():
        folds = {}
        for row in where(predictions, split=split):
            trial = trials[row["participant"], row["trial"]]
            unit = tuple(trial[name] for name in units.get(split, [split]))
            assert folds.setdefault(unit, row["fold"]) == row["fold"]
        assert len(set(folds.values())) == fold_count
    assert where(table(tmp_path / "curves.csv"), curve="spheres")


@pytest.mark.parametrize("target, section", [("position", "paths"), ("posture", "postures")])
def test_places_are_scored_by_euclidean_distance_and_drawn(study, tmp_path, target, section):
    evaluate(study, tmp_path, target, *BARE)
    rows = where(table(tmp_path / "predictions.csv"), in_reach="1")
    names = [name[5:] for name in rows[0] if name.startswith("true_")][1:]
    apart = np.array([column(rows, f"predicted_{n}") - column(rows, f"true_{n}") for n in names])
    (score,) = table(tmp_path / "scores.csv")
    distances = np.linalg.norm(apart.reshape(-1, 3, len(rows)), axis=1)
    assert float(score["mae"]) == pytest.approx(distances.mean())
    assert float(score["mae_time_to_grasp"]) == pytest.approx(errors(rows).mean())
    assert len(page_of(tmp_path).findall(f".//section[@id='{section}']//figure")) >= 3


def test_labels_are_scored_at_the_end_of_the_reach_alone_and_jointly(tmp_path):
    study = simulate(tmp_path / "s", "--participants", 4, "--trials", 18)
    evaluate(study, tmp_path / "out", "size,shape", *BARE)
    rows = where(table(tmp_path / "out" / "predictions.csv"), in_reach="1")
    ends = list({(row["participant"], row["trial"]): row for row in rows}.values())
    assert ends == where(rows, is_last="1")

    def accuracy(rows, *labels):
        return np.mean([all(r[f"true_{n}"] == r[f"predicted_{n}"] for n in labels) for r in rows])

    (score,) = table(tmp_path / "out" / "scores.csv")
    assert float(score["accuracy"]) == pytest.approx(accuracy(ends, "size", "shape"))
    assert float(score["all_windows_accuracy"]) == pytest.approx(accuracy(rows, "size", "shape"))
    assert float(score["accuracy_size"]) == pytest.approx(accuracy(ends, "size"))
    assert float(score["accuracy_size"]) > 0.6 and float(score["chance"]) == pytest.approx(1 / 9)
    matrix = page_of(tmp_path / "out").find(".//table[@class='confusion']/tbody")
    counts = np.array([[int(cell.text) for cell in row.findall("td")] for row in matrix])
    assert (counts.sum(), counts.trace()) == (72, round(72 * accuracy(ends, "size")))


def test_nothing_is_found_in_a_name_a_length_or_what_follows_the_grasp(tmp_path):
    study = simulate(tmp_path / "study", "--participants", 4, "--trials", 20, "--effect", 0)
    trials = {(row["participant"], row["trial"]): row for row in table(study / "trials.csv")}
    for row, secret in zip(trials.values(), np.random.default_rng(1).permutation(80) % 2):
        row.update(secret="ab"[secret], trial="ab"[secret] + row["trial"])
    samples = []
    for row in table(study / "samples.csv"):
        trial = trials[row["participant"], row["trial"]]
        if trial["secret"] == "b" and float(row["t"]) > float(trial["grasp_time"]):
            row["thumb_tip_x"] = row["index_tip_y"] = 0.9
        if trial["secret"] == "a" or float(row["t"]) > float(trial["onset_time"]) - 0.4:
            samples.append({**row, "trial": trial["trial"]})
    write_rows(study / "trials.csv", list(trials.values()))
    write_rows(study / "samples.csv", samples)
    options = ["--model", "forest", "--trees", 10]
    printed = evaluate(study, tmp_path / "out", "secret", *BARE, *options).stdout
    assert float(table(tmp_path / "out" / "scores.csv")[0]["accuracy"]) < 0.68
    assert "than a trivial baseline" in printed.splitlines()[0]
    assert record(tmp_path / "out")["beats_baseline"] is False


def test_the_papers_split_leaks_and_says_so(study, tmp_path):
    labels = np.random.default_rng(2).permutation(48) % 2
    noise = relabelled(study, tmp_path / "study", lambda i, _: {"noise": "ab"[labels[i]]})
    options = ["--preset", "zeng", "--model", "knn", "--compare", "none", "--scatter-trials", 0]
    printed = evaluate(noise, tmp_path / "out", "noise", *options).stdout
    honest, leaky = table(tmp_path / "out" / "scores.csv")
    assert (honest["split"], leaky["split"], leaky["folds"]) == ("user", "window_leaky", "5")
    assert float(honest["accuracy"]) < 0.72 and float(leaky["accuracy"]) > 0.9
    assert "is leaky" in printed and record(tmp_path / "out")["settings"]["inputs"] == "zeng"


def test_one_participant_falls_back_to_trials_and_names_stay_text(study, tmp_path):
    def change(index, row):
        return {"exclude": int(row["participant"] != "p01"), "kind": ["<b>&", "=1"][index % 2]}

    printed = evaluate(relabelled(study, tmp_path / "s", change), tmp_path / "out", "kind", *BARE)
    assert [row["split"] for row in table(tmp_path / "out" / "scores.csv")] == ["trial"]
    assert "only one participant" in printed.stdout and "36 of 48 trials" in printed.stdout
    page = page_of(tmp_path / "out")
    assert "<b>&" in [node.text for node in page.iter("bdi")]
    assert len(page.findall(".//section[@id='trials']//tbody/tr")) == 36
    assert {row["true_kind"] for row in table(tmp_path / "out" / "predictions.csv")} == {
        "<b>&",
        "'=1",
    }


@pytest.mark.parametrize(
    "target, options, code, words",
    [
        ("time", ["--splits", "window"], 2, "only with --preset"),
        ("time", ["--splits", "session", "--session-column", "day"], 1, "no column 'day'"),
        ("object", ["--splits", "object"], 2, "both predicted and held out"),
        ("time", ["--adapt-sizes", "50,20"], 2, "rising"),
        ("time", ["--compare", "oracle"], 2, "oracle"),
    ],
)
def test_a_wrong_request_is_refused_before_any_file_is_written(
    study, tmp_path, target, options, code, words
):
    assert words in evaluate(study, tmp_path / "out", target, *BARE, *options, expect=code).stderr
    assert not (tmp_path / "out").exists()


def test_another_command_does_not_replace_an_evaluation(study, timed):
    refusal = handtrace("run", study, "-o", timed[0], expect=1).stderr
    assert "holds the results of 'grasp evaluate'" in refusal and (timed[0] / "curves.csv").exists()


@pytest.mark.parametrize("lead, is_cut", [(200, True), (3000, False)])
def test_a_lead_adds_no_scored_window_and_a_short_one_is_told(study, timed, tmp_path, lead, is_cut):
    printed = evaluate(study, tmp_path, "time", *BARE, "--lead", lead).stdout
    windows, usual = int(table(tmp_path / "scores.csv")[0]["windows"]), int(timed[1][0]["windows"])
    assert ("--lead" in printed) == is_cut
    assert (
        windows < usual if is_cut else windows == usual < len(table(tmp_path / "predictions.csv"))
    )


def test_a_preset_serves_training_too(study, tmp_path):
    options = ["--target", "size", "--preset", "zeng", "--trees", 3]
    handtrace("grasp", "train", study, *options, "-o", tmp_path / "model.json")
    assert "zeng" in (tmp_path / "model.json").read_text()


def test_a_study_gives_training_its_preset_only_if_that_is_for_grasps(study, tmp_path):
    own = shutil.copytree(study, tmp_path / "s")

    def model(ini, *options):
        (own / "study.ini").write_text(ini)
        common = ["--target", "size", "--model", "forest", "--trees", 3]
        handtrace("grasp", "train", own, *common, *options, "-o", tmp_path / "model.json")
        return (tmp_path / "model.json").read_text()

    assert model("preset = thesis") == model("")
    assert model("preset = zeng") == model("", "--preset", "zeng")


def test_a_session_that_is_spelt_in_two_ways_is_not_split_in_two(study, tmp_path):
    slip = relabelled(study, tmp_path / "s", lambda i, _: {"session": "1.0"} if i == 1 else {})
    refusal = evaluate(slip, tmp_path / "out", "time", *BARE, "--splits", "session", expect=1)
    assert "'1.0' in column 'session'" in refusal.stderr


def trimmed(study, folder, start):
    """A copy of the study, in which the samples of each trial begin at `start(trial)`."""
    shutil.copytree(study, folder)
    starts = {(row["participant"], row["trial"]): start(row) for row in table(study / "trials.csv")}
    rows = table(study / "samples.csv")
    kept = [row for row in rows if float(row["t"]) >= starts[row["participant"], row["trial"]]]
    write_rows(folder / "samples.csv", kept)
    return folder


def test_windows_that_come_too_early_for_a_prediction_are_counted(study, timed, tmp_path):
    whole = timed[1][0]
    late = trimmed(study, tmp_path / "study", lambda row: float(row["onset_time"]) - 0.1)
    answer = evaluate(late, tmp_path / "out", "time", *BARE).stdout
    score = table(tmp_path / "out" / "scores.csv")[0]
    lost = 1 - int(score["windows"]) / int(whole["windows"])
    assert lost > 0.2 and float(score["unscored"]) == pytest.approx(lost, abs=0.03)
    assert "flatters" in answer and float(whole["unscored"]) < 0.01


def test_a_cut_within_the_reach_does_not_give_the_time_away(study, tmp_path):
    late = trimmed(study, tmp_path / "study", lambda row: float(row["grasp_time"]) - 0.55)
    assert "the inputs are velocity+fp" in evaluate(late, tmp_path / "a", "time", *BARE).stderr
    result = evaluate(late, tmp_path / "b", "time", *BARE, "--inputs", "reach", expect=1)
    assert "would count the time from its first sample" in result.stderr


def test_a_held_out_users_part_in_the_front_ends_settings_does_not_matter(study, timed, tmp_path):
    others = relabelled(
        study,
        tmp_path / "study",
        lambda _, row: {"exclude": "yes" if row["participant"] == "p01" else ""},
    )
    evaluate(others, tmp_path / "others", "time", *BARE)
    settled = record(tmp_path / "others")["settings"]
    names = ("sample-rate", "reach-length", "onset-speed")
    evaluate(study, tmp_path / "out", "time", *BARE, *(f"--{n}={settled[n]}" for n in names))
    apart, usual = (
        where(table(out / "users.csv"), participant="p01", split="user")[0]
        for out in (tmp_path / "out", timed[0])
    )
    assert float(apart["mae"]) == pytest.approx(float(usual["mae"]), abs=0.001)


def test_learning_from_a_sample_is_told(study, tmp_path):
    result = evaluate(study, tmp_path, "time", *BARE, "--compare", "knn", "--knn-rows", 100)
    assert "knn learned from a random 100 of" in result.stdout
