"""What `target evaluate` finds in simulated studies with and without planted effects."""

import csv
import json
import tempfile
from pathlib import Path
from typing import Callable

import target_peer
from measure import PROGRAM, best_cpu_seconds, print_table, run

NULL_STUDIES = 100
NOTHING = {"head": 0, "hand": 0, "size": 0}


def simulate(study: Path, effects: dict[str, float], *options: object) -> None:
    shares = [f"--{name}-effect={share}" for name, share in (NOTHING | effects).items()]
    run(PROGRAM, "simulate", "--kind", "target", "-o", study, *shares, *options)


def recovery(folder: Path, effects: dict[str, float], targets: int) -> list[object]:
    simulate(folder / "study", effects, "--targets", targets, "--seed", 7)
    run(PROGRAM, "target", "evaluate", folder / "study", "-o", folder / "out")
    with open(folder / "out" / "scores.csv") as table:
        rows = {row["cues"]: row for row in csv.DictReader(table)}
    sets = "alignment+distance+radii", "alignment", "distance", "radii", "score"
    shares = [rows["score"]["chance"], *(rows[cues]["accuracy"] for cues in sets)]
    planted = ", ".join(f"{name} {share}" for name, share in effects.items()) or "nothing"
    return [planted, targets, *(f"{float(share):.1%}" for share in shares)]


def is_false_alarm(folder: Path, seed: int) -> bool:
    size = "--participants", 8, "--trials", 30, "--fps", 20, "--targets", 2 + seed % 3
    simulate(folder / "study", {}, *size, "--seed", seed)
    run(PROGRAM, "target", "train", folder / "study", "-o", folder / "model.json")
    return bool(json.loads((folder / "model.json").read_text())["beats_baselines"])


def speed(folder: Path, participants: int) -> list[object]:
    study, model, answers = folder / "study", folder / "model.json", str(folder / "answers.csv")
    simulate(study, {"head": 0.8, "hand": 0.6, "size": 0.5}, "--participants", participants)
    trees, tables = target_peer.train(study), (
        study / "samples.csv",
        "--trials",
        study / "trials.csv",
    )
    races: dict[tuple[object, ...], Callable[[], object]] = {
        ("evaluate", study, "-o", folder / "out"): lambda: target_peer.evaluate(study),
        ("train", study, "-o", model): lambda: target_peer.train(study),
        ("predict", model, *tables, "-o", answers): lambda: target_peer.predict(
            study, trees, answers
        ),
    }
    cells = []
    for command, peer in races.items():
        own = best_cpu_seconds(lambda: run(PROGRAM, "target", *command), 1)
        cells.append(f"{own:.2f} ({best_cpu_seconds(peer, 1) / own:.1f}x)")
    with open(folder / "out" / "scores.csv") as table:
        accuracy = float(next(csv.DictReader(table))["accuracy"])
    return [participants * 60, *cells, f"{accuracy:.1%} ({target_peer.evaluate(study):.1%})"]


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        planted: list[dict[str, float]] = [{}, {"head": 0.8}, {"hand": 1}, {"size": 1}]
        print_table(
            "Accuracy",
            [
                "planted",
                "most targets",
                "chance",
                "main",
                "alignment",
                "distance",
                "radii",
                "score",
            ],
            (recovery(folder, effects, targets) for effects in planted for targets in (2, 6)),
        )
        print_table(
            "CPU seconds (in brackets: how many times as long the peer takes, or its accuracy)",
            ["trials", "evaluate", "train", "predict", "accuracy"],
            (speed(folder, participants) for participants in (12, 120)),
        )
        alarms = sum(is_false_alarm(folder, seed) for seed in range(NULL_STUDIES))
        print(f"\n{alarms} of {NULL_STUDIES} studies without an effect beat the baselines.")


if __name__ == "__main__":
    main()
