"""Runs import, and reads what it wrote."""

import csv

import numpy as np
from exports import save
from program import handtrace


class Study:
    def __init__(self, folder, messages=""):
        self.folder, self.messages = folder, messages
        self.trials = list(csv.DictReader((folder / "trials.csv").open()))
        self.columns, *self.rows = csv.reader((folder / "samples.csv").open())
        self.joints = [name[:-2] for name in self.columns if name.endswith("_x")]

    def numbers(self, name):
        index = self.columns.index(name)
        return np.array([float(row[index] or "nan") for row in self.rows])

    def positions(self):
        axes = [axis for axis in "xyz" if f"{self.joints[0]}_{axis}" in self.columns]
        tracks = [[self.numbers(f"{joint}_{axis}") for axis in axes] for joint in self.joints]
        return np.transpose(tracks, (2, 0, 1))

    def holds(self, positions, times, tolerance=1e-12):
        assert self.positions().shape == positions.shape
        np.testing.assert_allclose(self.positions(), positions, rtol=1e-14, atol=tolerance)
        np.testing.assert_allclose(self.numbers("t"), times, rtol=1e-14, atol=1e-12)


def import_files(folder, *arguments, expect=0):
    result = handtrace("import", *arguments, "-o", folder / "study", expect=expect)
    return Study(folder / "study", result.stderr)


def import_content(folder, content, *options):
    return import_files(folder, save(folder / "take", content), *options)


def refusal(folder, content, *options, expect=1):
    path = save(folder / "take", content)
    result = handtrace("import", path, *options, "-o", folder / "refused", expect=expect)
    assert not list((folder / "refused").glob("*"))
    assert expect == 2 or str(path) in result.stderr
    return result.stderr
