"""The `target` commands in pandas, NumPy and scikit-learn, for studies of two targets.

It does less than handtrace: no Ortega's score, no pruning, no intervals and no report.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.spatial.transform import Rotation
from sklearn.model_selection import GroupKFold
from sklearn.tree import DecisionTreeClassifier

BIN_SECONDS, MARGIN_SECONDS, STAGES = 0.05, 0.2, 12
MAIN_CUES = [0, 1, 2, 3]  # the differences of alignment and of distance, and the two radii
OTHER_CUES = [[0], [1], [0, 1], [2, 3], [0, 2, 3], [1, 2, 3]]


@dataclass
class Study:
    trials: pd.DataFrame
    samples: pd.DataFrame  # with each one's `row` of the trials, and `bin`
    sums: Any  # running: trials by bins by count, alignment difference and distance difference
    selections: Any  # seconds after the targets appear


def read(folder: Path) -> Study:
    trials, samples = pd.read_csv(folder / "trials.csv"), pd.read_csv(folder / "samples.csv")
    keys = ["participant", "trial"]
    samples = samples.dropna().merge(trials[keys].rename_axis("row").reset_index(), on=keys)
    starts = samples.groupby("row").t.min().to_numpy()
    samples["bin"] = ((samples.t - starts[samples.row]) / BIN_SECONDS + 1e-4).astype(int)
    head, hand, *targets = (
        samples[[f"{name}_{axis}" for axis in "xyz"]].to_numpy()
        for name in ("head", "hand", "target1", "target2")
    )
    gaze = Rotation.from_quat(samples.filter(like="head_q").to_numpy()).apply([0, 0, -1])
    ways = np.array(targets) - head
    alignments = (ways * gaze).sum(axis=2) / np.linalg.norm(ways, axis=2)
    distances = np.linalg.norm(np.array(targets) - hand, axis=2)
    shape = len(trials), samples.bin.max() + 2
    places = samples.row * shape[1] + samples.bin + 1
    cues = None, alignments[0] - alignments[1], distances[0] - distances[1]
    sums = np.transpose([np.bincount(places, cue, shape[0] * shape[1]) for cue in cues])
    selections = trials.selection_time.to_numpy() - starts
    return Study(trials, samples, sums.reshape(*shape, 3).cumsum(axis=1), selections)


def inputs(study: Study, rows: Any, first: Any, end: Any) -> Any:
    sums = study.sums[rows, end] - study.sums[rows, np.maximum(first, 0)]
    radii = study.trials[["target1_radius", "target2_radius"]].to_numpy()[rows]
    return np.column_stack([sums[:, 1:] / np.maximum(sums[:, :1], 1), radii])


def fit(table: Any, chosen: Any, cues: list[int]) -> Any:
    swapped = table[:, [0, 1, 3, 2]] * [-1, -1, 1, 1]
    tree = DecisionTreeClassifier(criterion="entropy", min_samples_leaf=20)
    return tree.fit(np.vstack([table, swapped])[:, cues], np.concatenate([chosen, ~chosen]))


def hits(study: Study, split: Any, window: tuple[int, int], cues: list[int]) -> int:
    chosen = (study.trials.chosen == 2).to_numpy()
    train, test = (inputs(study, rows, *window) for rows in split)
    return int(
        (fit(train, chosen[split[0]], cues).predict(test[:, cues]) == chosen[split[1]]).sum()
    )


def splits(study: Study, rows: Any, count: int) -> list[Any]:
    groups = study.trials.participant.to_numpy()[rows]
    return [(rows[a], rows[b]) for a, b in GroupKFold(count).split(rows, groups=groups)]


def choose_window(study: Study, rows: Any) -> tuple[int, int]:
    latest = 0.65 * np.quantile(study.selections[rows], 0.05) / BIN_SECONDS
    ends = [round(share * latest) for share in (0.5, 0.75, 1)]
    windows = [(end - max(round(end * sixths / 6), 2), end) for end in ends for sixths in (4, 2, 1)]
    inner = splits(study, rows, 3)
    return max(windows, key=lambda one: sum(hits(study, split, one, MAIN_CUES) for split in inner))


def stage_ends(study: Study) -> Any:
    last = (np.median(study.selections) - MARGIN_SECONDS) / BIN_SECONDS
    return np.linspace(0, last, STAGES + 1)[1:].astype(int)


def assess(study: Study, is_full: bool) -> float:
    """Gives the held-out accuracy of the main cues."""
    right = 0
    for split in splits(study, np.arange(len(study.trials)), 5):
        first, end = window = choose_window(study, split[0])
        right += hits(study, split, window, MAIN_CUES)
        if not is_full:
            continue
        for cues in OTHER_CUES:
            hits(study, split, window, cues)
        for stage in stage_ends(study):
            for cues in MAIN_CUES, *OTHER_CUES[:2]:
                hits(study, split, (stage - (end - first), stage), cues)
    return right / len(study.trials)


def evaluate(folder: Path) -> float:
    return assess(read(folder), is_full=True)


def train(folder: Path) -> tuple[int, dict[int, Any]]:
    """Gives the window's length, and the tree for each stage by its end."""
    study = read(folder)
    assess(study, is_full=False)
    rows, chosen = np.arange(len(study.trials)), (study.trials.chosen == 2).to_numpy()
    first, end = choose_window(study, rows)
    return end - first, {
        stage: fit(inputs(study, rows, stage - (end - first), stage), chosen, MAIN_CUES)
        for stage in stage_ends(study)
    }


def predict(folder: Path, model: tuple[int, dict[int, Any]], output: str) -> None:
    """All rows at once, which a stream cannot do."""
    study, (length, trees) = read(folder), model
    rows, bins = study.samples.row.to_numpy(), study.samples.bin.to_numpy()
    table, stages = inputs(study, rows, bins - length, bins), np.digitize(bins, list(trees))
    shares = np.full((len(rows), 2), np.nan)
    for stage, tree in enumerate(trees.values(), 1):
        shares[stages == stage] = tree.predict_proba(table[stages == stage])
    answers = study.samples[["participant", "trial", "t"]]
    answers.assign(p_target1=shares[:, 0], p_target2=shares[:, 1]).to_csv(output, index=False)
