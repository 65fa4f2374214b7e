"""host.py STUDY OUT...: a program with a locale, busy threads and a signal handler of its own,
which runs the study into every folder at once."""

import ctypes
import json
import locale
import signal
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from ctypes import c_char_p, c_size_t, c_void_p

import numpy

STEP = ctypes.CFUNCTYPE(None, c_void_p, c_char_p, c_size_t, c_size_t)
library = ctypes.CDLL("libhandtrace.so.0")
library.ht_run.restype = ctypes.c_bool


class Progress(ctypes.Structure):
    _fields_ = [("step", STEP), ("note", c_void_p), ("context", c_void_p)]


class Error(ctypes.Structure):
    _fields_ = [("kind", ctypes.c_int), ("message", ctypes.c_char * 1024)]


def run(folder):
    threads, error = set(), Error()
    progress = Progress(STEP(lambda *_: threads.add(threading.get_ident())))
    options = (c_char_p * 2)(b"label", b"parallax")
    places = sys.argv[1].encode(), folder.encode()
    done = library.ht_run(*places, options, c_size_t(1), *map(ctypes.byref, (progress, error)))
    return "" if done else error.message.decode(), threads == {threading.get_ident()}


def keep_openblas_busy():
    square = numpy.ones((300, 300))
    while not ended.is_set():
        square @ square


locale.setlocale(locale.LC_ALL, "")
signal.signal(signal.SIGINT, lambda *_: None)
ended = threading.Event()
with ThreadPoolExecutor(len(sys.argv)) as pool:
    pool.submit(keep_openblas_busy)
    errors, on_own_thread = zip(*pool.map(run, sys.argv[2:]))
    ended.set()
point = locale.localeconv()["decimal_point"]
json.dump(
    dict(decimal_point=point, errors=errors, steps_on_own_thread=all(on_own_thread)), sys.stdout
)
