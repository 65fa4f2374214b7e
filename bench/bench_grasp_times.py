"""Onsets and grasps found from the motion, beside the simulated truth and a real study's times."""

import csv
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
from measure import BUILD, PROGRAM, SHARED, print_table, run

SIMULATED: dict[str, list[str]] = {
    "90 Hz, 0.5 mm of noise": [],
    "960 Hz": ["--fps=960", "--trials=12"],
    "30 Hz, 1.5 mm": ["--fps=30", "--jitter=1.5"],
    "4 mm, spikes in 20%, 5% dropped": ["--jitter=4", "--spikes=0.2", "--dropped=0.05"],
}


def keep_wrist(samples: Path) -> None:
    table = pd.read_csv(samples, dtype=str)
    table.filter(regex="^(participant|trial|t|wrist_[xyz])$").to_csv(samples, index=False)


def compare(name: str, study: Path) -> list[object]:
    lines = run(BUILD / "bench" / "grasp_times", next(study.glob("samples.csv*"))).splitlines()
    by_trial = {tuple(cells[:2]): cells[2:] for cells in (line.split("\t") for line in lines)}
    with open(study / "trials.csv", newline="") as file:
        trials = list(csv.DictReader(file))
    found = [by_trial[trial["participant"], trial["trial"]] for trial in trials]
    reasons = Counter(reason for *_, reason in found if reason)
    for reason, count in reasons.most_common():
        print(f"{name}: {count} times, {reason}")
    row: list[object] = [name, f"{sum(reasons.values())} of {len(trials)}"]
    for index, column in enumerate(["onset_time", "grasp_time"]):
        if column not in trials[0]:
            row += ["", ""]
            continue
        errors = 1000 * np.array(
            [float(f[index]) - float(t[column]) for f, t in zip(found, trials)]
        )
        low, middle, high = np.nanpercentile(errors, [5, 50, 95])
        row += [f"{middle:+.0f} ({low:+.0f} to {high:+.0f})", f"{np.nanmean(np.abs(errors)):.0f}"]
    return row


def main() -> None:
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        for seed, (name, options) in enumerate(SIMULATED.items(), start=11):
            run(PROGRAM, "simulate", "--kind=grasp", "-o", folder, f"--seed={seed}", *options)
            rows.append(compare(f"simulated, {name}", Path(folder)))
            if not options:
                keep_wrist(Path(folder) / "samples.csv")
                rows.append(compare("the same, from the wrist alone", Path(folder)))
    for name in "cube-grasps", "optotrak-grasps":
        if (SHARED / "studies" / name).exists():
            rows.append(compare(name, SHARED / "studies" / name))
    header = ["study", "refused", "onset", "mean absolute", "grasp", "mean absolute"]
    print_table("Found less given time in ms: median (5th to 95th percentile)", header, rows)


if __name__ == "__main__":
    main()
