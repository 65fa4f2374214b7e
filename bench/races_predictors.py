"""The predictors of grasps, targets and menus, on simulated studies."""

import ctypes
import os
import runpy
import subprocess
import sys
from pathlib import Path
from typing import Any, Callable, Iterator

import grasp_peer
import menu_peer
import numpy as np
import pandas as pd
import target_peer
from measure import BUILD, ROOT
from race import Course, Peer, Race, handtrace
from sklearn.linear_model import Ridge
from sklearn.model_selection import GroupKFold
from xgboost import XGBRegressor


def pushing(model: str, study: Path) -> Callable[[], None]:
    """The example's stream, on samples that are already in memory, as the peer's rows are."""
    ctypes.CDLL(str(BUILD / "libhandtrace.so.0"))
    stream = runpy.run_path(str(ROOT / "examples" / "stream_grasp.py"))["GraspStream"](model)
    trials = [
        list(zip(trial.t, trial[stream.columns].to_numpy().tolist()))
        for _, trial in pd.read_csv(study / "samples.csv").groupby(["participant", "trial"])
    ]

    def push_all() -> None:
        for trial in trials:
            stream.reset()
            for seconds, sample in trial:
                stream.push(seconds, sample)

    return push_all


def grasps(scale: int) -> Iterator[Race]:
    """The peers read the samples, but are then handed our features, and give no intervals."""
    handtrace(f"simulate --kind grasp -o reaches --participants 5 --trials {16 * scale} --seed 7")
    steps, rows = grasp_peer.read_steps(Path("reaches"), "velocity+fp")
    inputs, about = steps[rows.index], f"{80 * scale} reaches"
    truth = np.column_stack([rows.grasp_time - rows.t, inputs[:, 0]])
    options = "--target time --model xgboost+linear --inputs velocity+fp --row-steps 1 --copies 0"

    def fit(chosen: Any) -> list[Any]:
        models = [XGBRegressor(tree_method="hist", max_bin=64, n_jobs=1), Ridge()]
        return [model.fit(inputs[chosen], truth[chosen]) for model in models]

    def evaluate(folds: int = 5) -> list[Any]:
        pd.read_csv("reaches/samples.csv")
        splits = GroupKFold(folds).split(inputs, groups=rows.participant)
        return [model.predict(inputs[test]) for train, test in splits for model in fit(train)]

    def predict() -> None:
        samples = pd.read_csv("reaches/samples.csv")[["participant", "trial", "t"]]
        answers = np.mean([model.predict(np.nan_to_num(steps)) for model in fitted], axis=0)
        samples.join(pd.DataFrame(answers)).to_csv("out")

    def stream_in_python() -> None:
        script = [sys.executable, str(ROOT / "examples" / "stream_grasp.py"), "grasp.json"]
        environment = os.environ | {"LD_LIBRARY_PATH": str(BUILD)}
        with open("reaches/samples.csv") as samples:
            subprocess.run(script, stdin=samples, capture_output=True, env=environment, check=True)

    def predict_singly() -> None:
        booster, line = fitted[0].get_booster(), fitted[1]
        for row in np.nan_to_num(steps)[:, None]:
            booster.inplace_predict(row) + row @ line.coef_.T

    name, fitted = "XGBoost and scikit-learn", fit(slice(None))
    scoring = "--calibration-folds 0 --adapt-sizes none --splits user"
    yield Race(f"grasp evaluate reaches {options} {scoring} -o out", about, Peer(name, evaluate))
    training = Peer(name, lambda: (evaluate(3), fit(slice(None))))
    yield Race(f"grasp train reaches {options} -o out", about, training)
    handtrace(f"grasp train reaches {options} -o grasp.json")
    yield Race("grasp adapt grasp.json reaches --participant p01 -o out", f"{16 * scale} reaches")
    line = "grasp predict grasp.json reaches/samples.csv -o out"
    yield Race(line, about, Peer(f"{name}, all at once", predict))
    singly = Peer("XGBoost, row by row", predict_singly)
    yield Race(line, f"{about}, CSV to JSON in Python", singly, stream_in_python)
    yield Race(line, f"{about}, arrays in Python", singly, pushing("grasp.json", Path("reaches")))


def targets(scale: int) -> Iterator[Race]:
    handtrace(f"simulate --kind target -o choices --participants {10 * scale} --seed 7")
    about = f"{600 * scale:,} trials"
    name, study = "pandas and scikit-learn", Path("choices")
    yield Race(
        "target evaluate choices -o out", about, Peer(name, lambda: target_peer.evaluate(study))
    )
    yield Race("target train choices -o out", about, Peer(name, lambda: target_peer.train(study)))
    handtrace("target train choices -o target.json")
    model = target_peer.train(study)
    yield Race(
        "target predict target.json choices/samples.csv --trials choices/trials.csv -o out",
        about,
        Peer(f"{name}, all at once", lambda: target_peer.predict(study, model, "out")),
    )


def menus(scale: int) -> Iterator[Race]:
    handtrace(f"simulate --kind menu -o menus --participants {20 * scale} --seed 7")
    handtrace("menu evaluate menus -o scored")
    tasks = pd.read_csv("scored/predictions.csv")
    about, peer = f"{len(tasks):,} tasks", Peer(
        "PyTorch and scikit-learn", lambda: menu_peer.evaluate(tasks)
    )
    yield Race("menu evaluate menus -o out", about, peer)
    yield Race("menu train menus -o out", about)
    handtrace("menu train menus -o menus.json")
    user = "--symbol-search 10 --symbol-coding 10"
    yield Race(
        f"menu predict menus.json menus/menu-1.txt menus/menu-2.txt {user} -o out", "two designs"
    )
    designs = " ".join(f"menus/menu-{number + 1}.txt" for number in range(scale))
    yield Race(f"menu sentences {designs} -o out", f"{scale} designs")


COURSES: list[Course] = [grasps, targets, menus]
