"""The main job as people chain it by hand. It measures fewer features, and makes no report."""

from pathlib import Path
from typing import Any

import cv2
import numpy as np
import pandas as pd
from scipy.ndimage import find_objects, label
from scipy.signal import savgol_filter
from sklearn.ensemble import RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.inspection import permutation_importance
from sklearn.model_selection import GroupKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC


def track(video: Path, x: float, y: float) -> pd.DataFrame:
    """With the box that handtrace takes for a point."""
    capture, tracker = cv2.VideoCapture(str(video)), cv2.TrackerKCF_create()
    picture = capture.read()[1]
    size = max(48, round(0.08 * len(picture)))
    boxes = [(round(x - size / 2), round(y - size / 2), size, size)]
    tracker.init(picture, boxes[0])
    while (picture := capture.read()[1]) is not None:
        is_found, box = tracker.update(picture)
        boxes.append(box if is_found else boxes[-1])
    table = pd.DataFrame(np.array(boxes)[:, :2] + size / 2, columns=["x", "y"])
    return table.assign(t=table.index / capture.get(cv2.CAP_PROP_FPS))


def measures(samples: pd.DataFrame) -> list[float]:
    """Savitzky-Golay stands in for LOWESS, which is a hundred times slower in statsmodels."""
    t = samples.t.to_numpy()
    window = max(5, round(0.04 / (t[1] - t[0])) * 2 + 1)
    place = savgol_filter(samples[["x", "y"]].to_numpy(), window, 1, axis=0)
    speed = np.hypot(*np.gradient(place, t, axis=0).T)
    acceleration = np.gradient(speed, t)
    first, last = np.flatnonzero(speed >= 0.05 * speed.max())[[0, -1]]
    found = [t[first], t[last] - t[first], *place[first], *place[last], np.trapz(speed, t)]
    for series in speed[first : last + 1], acceleration[first : last + 1]:
        found += [series.mean(), series.std(), *np.percentile(series, [0, 25, 50, 75, 100])]
    return found


def split_and_measure(samples: pd.DataFrame) -> list[list[float]]:
    """At 500 Hz."""
    speed = np.hypot(*savgol_filter(samples[["x", "y"]].to_numpy(), 41, 1, 1, axis=0).T)
    reaches = find_objects(label(speed > 0.05 * speed.max())[0])
    return [measures(samples.iloc[part]) for (part,) in reaches if part.stop - part.start > 50]


def features(study: Path) -> pd.DataFrame:
    trials = pd.read_csv(study / "trials.csv")
    if (study / "samples.csv").exists():
        groups = pd.read_csv(study / "samples.csv").groupby(["participant", "trial"], sort=False)
        tracks = (rows for _, rows in groups)
    else:
        tracks = (track(study / r.video, r.point_x, r.point_y) for r in trials.itertuples())
    return trials[["participant", "parallax"]].join(pd.DataFrame(map(measures, tracks)))


def classify(table: pd.DataFrame, trees: int, with_svm: bool) -> Any:
    """Held-out predictions and importance, and then the forest of all rows."""
    labels, groups = table.parallax.to_numpy(), table.participant
    rows = table.drop(columns=["participant", "parallax", "trial"], errors="ignore").to_numpy()
    rows = SimpleImputer().fit_transform(rows)
    forest = RandomForestClassifier(trees, min_samples_leaf=3, class_weight="balanced")
    models = [make_pipeline(StandardScaler(), SVC(class_weight="balanced"))] * with_svm + [forest]
    for train, test in GroupKFold(min(5, groups.nunique())).split(rows, groups=groups):
        for model in models:
            model.fit(rows[train], labels[train]).predict(rows[test])
        permutation_importance(forest, rows[test], labels[test], n_repeats=1)
    return forest.fit(rows, labels)
