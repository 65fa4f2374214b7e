"""stream_grasp.py MODEL < samples.csv: grasp predictions from Python, through ctypes.

Copy GraspStream into your own program. The structures mirror <handtrace/grasp.h>.
"""

import csv
import ctypes
import json
import math
import os
import sys
from ctypes import POINTER, c_bool, c_char, c_char_p, c_double, c_int, c_size_t, c_void_p
from typing import Any, NamedTuple, Sequence


class Error(ctypes.Structure):
    _fields_ = [("kind", c_int), ("message", c_char * 1024)]


class Output(ctypes.Structure):
    _fields_ = [("name", c_char_p), ("class_count", c_int), ("class_names", POINTER(c_char_p))]


class Description(ctypes.Structure):
    _fields_ = [
        ("joint_count", c_size_t),
        ("joints", POINTER(c_char_p)),
        ("axes", c_int),
        ("column_count", c_size_t),
        ("columns", POINTER(c_char_p)),
        ("needs_object", c_bool),
        ("output_count", c_size_t),
        ("outputs", POINTER(Output)),
        ("samples_per_second", c_double),
        ("coverage", c_double),
    ]


class Estimate(ctypes.Structure):
    _fields_ = [
        ("value", c_double),
        ("low", c_double),
        ("high", c_double),
        ("class_index", c_int),
        ("probabilities", POINTER(c_double)),
        ("plausible", POINTER(c_bool)),
    ]


class RawPrediction(ctypes.Structure):
    _fields_ = [
        ("status", c_int),
        ("time_seconds", c_double),
        ("estimates", POINTER(Estimate)),
        ("object", POINTER(c_double)),
        ("object_margin", c_double),
    ]


library = ctypes.CDLL("libhandtrace.so.0")


def declare(name: str, result: Any, *arguments: Any) -> None:
    function = getattr(library, name)
    function.restype, function.argtypes = result, arguments


declare("ht_grasp_model_open", c_void_p, c_char_p, POINTER(Error))
declare("ht_grasp_model_describe", POINTER(Description), c_void_p)
declare("ht_grasp_model_free", None, c_void_p)
declare("ht_grasp_stream_new", c_void_p, c_void_p)
declare("ht_grasp_stream_set_object", None, c_void_p, c_void_p)
declare("ht_grasp_stream_push", POINTER(RawPrediction), c_void_p, c_double, c_void_p, c_size_t)
declare("ht_grasp_stream_reset", None, c_void_p)
declare("ht_grasp_stream_free", None, c_void_p)
declare("ht_grasp_status_name", c_char_p, c_int)


class Prediction(NamedTuple):
    status: str
    values: dict[str, float | str]  # empty unless the status is "ok"


class GraspStream:
    """A model with one stream, for one thread at a time."""

    def __init__(self, path: str) -> None:
        error = Error()
        self._stream = None
        self._model = library.ht_grasp_model_open(os.fsencode(path), error)
        if not self._model:
            raise ValueError(error.message.decode())
        self._stream = library.ht_grasp_stream_new(self._model)
        about = library.ht_grasp_model_describe(self._model).contents
        self.columns = [name.decode() for name in about.columns[: about.column_count]]
        self.object_columns = [f"object_{axis}" for axis in "xyz"[: about.axes]]
        self._outputs = [
            (output.name.decode(), [c.decode() for c in output.class_names[: output.class_count]])
            for output in about.outputs[: about.output_count]
        ]

    def __del__(self) -> None:
        library.ht_grasp_stream_free(self._stream)
        library.ht_grasp_model_free(self._model)

    def reset(self) -> None:
        library.ht_grasp_stream_reset(self._stream)

    def set_object(self, place: Sequence[float]) -> None:
        """For a model that reads the hand's angle to the object. NaN means unknown."""
        known = not any(map(math.isnan, place))
        library.ht_grasp_stream_set_object(self._stream, (c_double * 3)(*place) if known else None)

    def push(self, seconds: float, sample: Sequence[float]) -> Prediction:
        """`sample` has a number for each of `columns`, with NaN for what is missing."""
        numbers = (c_double * len(sample))(*sample)
        now = library.ht_grasp_stream_push(self._stream, seconds, numbers, len(sample)).contents
        # The next push overwrites the result, so all that is wanted is copied out now.
        values: dict[str, float | str] = {}
        for index, (name, classes) in enumerate(self._outputs if now.estimates else []):
            estimate = now.estimates[index]
            if classes:
                values[f"predicted_{name}"] = classes[estimate.class_index]
            else:
                values[name] = estimate.value
                values[f"{name}_low"], values[f"{name}_high"] = estimate.low, estimate.high
        if now.estimates:
            values["as_of"] = now.time_seconds
        return Prediction(library.ht_grasp_status_name(now.status).decode(), values)


def main() -> None:
    stream = GraspStream(sys.argv[1])
    trial = None
    for row in csv.DictReader(sys.stdin):
        if trial != (trial := (row.get("participant"), row.get("trial"))):
            stream.reset()
        stream.set_object([float(row.get(name) or "nan") for name in stream.object_columns])
        now = stream.push(float(row["t"]), [float(row[name] or "nan") for name in stream.columns])
        print(json.dumps({"status": now.status, **now.values}), flush=True)


if __name__ == "__main__":
    main()
