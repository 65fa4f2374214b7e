"""CPU time of --clusters beside NumPy, and of the hidden Markov model beside pomegranate, on
simulated paths. handtrace's times are those of the whole command."""

import resource
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from measure import PROGRAM, ROOT, print_table, run
from pomegranate import HiddenMarkovModel, MultivariateGaussianDistribution

sys.path.append(str(ROOT / "tests" / "support"))
from planted_paths import group_segments, write_paths  # noqa: E402

SIZES = (100, 1000)


def run_seconds(study: Path, *options: object) -> float:
    times = []
    for _ in range(7):
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        run(
            PROGRAM,
            "run",
            study,
            "-o",
            study / "out",
            "--segment",
            "none",
            "--threads",
            1,
            *options,
        )
        times.append(sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before)
    return min(times)


def race_clusters(study: Path, trials: int) -> list[str]:
    """The peer only groups the segments that handtrace has cut."""
    without = run_seconds(study)
    ours = run_seconds(
        study, "--clusters", "--cluster-radius", 15, "--cluster-trials", trials // 20
    )
    segments = pd.read_csv(study / "out/cluster_segments.csv")
    start = time.process_time()
    group_segments(segments, 15, trials // 20)
    peer = time.process_time() - start
    times = [f"{seconds:.3f}" for seconds in (ours, ours - without, peer)]
    return [f"{trials}", f"{len(segments)}", *times]


def peer_accuracy(study: Path) -> float:
    """The same recipe: shared Gaussians from at most 256 sequences, then a chain a class."""
    trials, samples = pd.read_csv(study / "trials.csv"), pd.read_csv(study / "samples.csv")
    steps = [
        np.diff(own[["x", "y"]].to_numpy()[::2], axis=0) for _, own in samples.groupby("trial")
    ]
    hits = []
    for person in trials.participant.unique():
        training = trials[trials.participant != person]
        shared = HiddenMarkovModel.from_samples(
            MultivariateGaussianDistribution,
            8,
            [steps[i] for i in training.index[:256]],
            max_iterations=15,
            random_state=0,
        )
        models = {route: shared.copy() for route in training.route.unique()}
        for route, model in models.items():
            model.freeze_distributions()
            own = [steps[i] for i in training.index[training.route == route]]
            model.fit(own, max_iterations=3, transition_pseudocount=0.1, use_pseudocount=True)
        for i, route in trials.route[trials.participant == person].items():
            scores = {name: float(own.log_probability(steps[i])) for name, own in models.items()}
            hits.append(scores[route] == max(scores.values()))
    return float(np.mean(hits))


def race_hmm(study: Path, trials: int) -> list[str]:
    samples = pd.read_csv(study / "samples.csv")
    # Without noise the peer's covariances collapse.
    samples[["x", "y"]] += np.random.default_rng(0).normal(0, 0.5, (len(samples), 2))
    samples.to_csv(study / "samples.csv", index=False)
    options = ["--label", "route", "--permutations", 0]
    ours = run_seconds(study, "--models", "hmm", *options)
    accuracy = pd.read_csv(study / "out/scores.csv").accuracy[0]
    start = time.process_time()
    theirs = peer_accuracy(study)
    peer = time.process_time() - start
    return [
        f"{trials}",
        f"{ours:.3f}",
        f"{peer:.2f}",
        f"{peer / ours:.0f}x",
        f"{accuracy:.0%}, {theirs:.0%}",
    ]


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        for trials in SIZES:
            write_paths(Path(name) / str(trials), trials, 2)
        print_table(
            "Clustering",
            [
                "trials",
                "segments",
                "whole run, s",
                "of which --clusters, s",
                "NumPy, grouping only, s",
            ],
            (race_clusters(Path(name) / str(trials), trials) for trials in SIZES),
        )
        print_table(
            "Hidden Markov model, four folds",
            ["trials", "handtrace, s", "pomegranate, s", "ratio", "accuracy of each"],
            (race_hmm(Path(name) / str(trials), trials) for trials in SIZES),
        )


if __name__ == "__main__":
    main()
