"""Conditions that come in blocks, and factors that go with the label."""

import numpy as np
import pandas as pd
from program import handtrace

QUICK = ["--models", "knn", "--permutations", 99, "--scatter-trials", 0, "--workbook", "never"]


def blocked(seed, people=9, effect=0.0):
    """Each block of 12 trials has an offset of its own, as large as the trials' scatter."""
    random = np.random.default_rng(seed)
    blocks = np.repeat(np.arange(2 * people), 12)
    values = random.normal(size=(len(blocks), 3)) + random.normal(size=(2 * people, 3))[blocks]
    values[:, 0] += effect * (blocks % 2)
    return pd.DataFrame(values).add_prefix("f").assign(kind=blocks % 2, participant=blocks // 2)


def answer(folder, table, *options):
    table.to_csv(folder / "in.csv", index=False)
    arguments = [folder / "in.csv", "--label", "kind", "-o", folder / "out", *QUICK, *options]
    return handtrace("classify", *arguments).stdout


def test_differences_between_blocks_are_no_effect(tmp_path):
    assert sum("can be told" in answer(tmp_path, blocked(seed)) for seed in range(30)) <= 4
    assert "can be told" in answer(tmp_path, blocked(0, effect=4))
    assert "whole blocks" in (tmp_path / "out" / "methods.txt").read_text()


def test_few_blocks_and_few_recordings(tmp_path):
    table = blocked(0, people=4, effect=6)
    headline, warning = answer(tmp_path, table).splitlines()[:2]
    assert headline.endswith("told apart, provided that their trials were interleaved.")
    assert "too few to shuffle whole" in warning and "Effects" in warning
    assert "were interleaved" in (tmp_path / "out" / "methods.txt").read_text()
    assert '"assumes_interleaving": true' in (tmp_path / "out" / "run.json").read_text()
    assert "Effects" not in answer(tmp_path, blocked(0, people=1, effect=6)).splitlines()[1]
    assert "interleaved" not in answer(tmp_path, table.sample(frac=1, random_state=1))
    cut = table.assign(split_from="take " + table.kind.astype(str)).sample(frac=1, random_state=1)
    assert "recordings are too few" in answer(tmp_path, cut)


def test_a_factor_that_goes_with_the_label(tmp_path):
    random = np.random.default_rng(1)
    kind = random.integers(0, 2, 480)
    target = kind ^ (random.random(480) < 0.2)
    table = pd.DataFrame(random.normal(size=(480, 2)), columns=["f0", "f1"])
    table = table.assign(kind=kind, target=target, participant=np.arange(480) % 12)
    assert "Nothing was found" in answer(tmp_path, table, "--factors", "target")
    assert "unevenly" in answer(
        tmp_path, table.assign(f0=table.f0 + 3 * target), "--factors", "target"
    )
    answer(tmp_path, table.assign(f0=table.f0 + 3 * kind), "--factors", "target")
    effects = pd.read_csv(tmp_path / "out" / "effects.csv").query("q_value < 0.01")
    assert list(zip(effects.factor, effects.feature)) == [("kind", "f0")]


def test_an_effect_within_people_is_not_headed_as_nothing(tmp_path):
    random, kind, person = np.random.default_rng(2), np.arange(240) % 2, np.arange(240) // 20
    values = random.normal(size=(240, 2)) + 1000 * random.normal(size=(12, 2))[person]
    table = pd.DataFrame(values).add_prefix("f").assign(kind=kind, participant=person)
    said = answer(tmp_path, table.assign(f0=table.f0 + 2 * kind))
    assert said.startswith("No model was shown to tell") and "1 feature differs" in said
