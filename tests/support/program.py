"""Runs the built program for the Python tests, and finds the optional real data."""

import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("HANDTRACE", ROOT / "build" / "handtrace")).resolve()
SHARED = ROOT.parent / "shared" / "data"
ALLOWED_LEAKS = ROOT / "tests" / "support" / "allowed_leaks.txt"
os.environ["LSAN_OPTIONS"] = f"suppressions='{ALLOWED_LEAKS}':print_suppressions=0"
# GCC 12's leak checker can misjudge the size of a plugin's thread-local data, and then crashes.
os.environ["ASAN_OPTIONS"] = "intercept_tls_get_addr=0"


def run_checked(program, *arguments, expect=0, **options):
    result = subprocess.run(
        [program, *map(str, arguments)], capture_output=True, text=True, timeout=600, **options
    )
    assert "Sanitizer" not in result.stderr and "runtime error" not in result.stderr, result.stderr
    assert result.returncode == expect, result.stderr
    return result


def handtrace(*arguments, **options):
    return run_checked(PROGRAM, *arguments, **options)


def driver(name, *arguments, **options):
    """Runs a program of bench/, for parts of the library that no command shows alone."""
    return run_checked(PROGRAM.parent / "bench" / name, *arguments, **options)


def ffmpeg(*arguments):
    subprocess.run(["ffmpeg", "-nostdin", "-v", "error", "-y", *map(str, arguments)], check=True)


def shared(relative):
    """The path of a piece of real test data; skips the test where that data is absent."""
    if not (SHARED / relative).exists():
        pytest.skip(f"../shared/data/{relative} is absent")
    return SHARED / relative
